//! Where a scenario's map may be.

use std::path::{Path, PathBuf};

/// The name may carry folders from the machine on which the scenario was made.
fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// A map's name without its folders and its ending.
pub(crate) fn map_stem(name: &str) -> &str {
    file_name(name).trim_end_matches(".map")
}

/// The map called `name` in or near `folder`, or else each place that was tried.
pub(super) fn find_map(name: &str, folder: &Path) -> Result<PathBuf, Vec<String>> {
    let suffixes = if name.ends_with(".map") {
        &[""][..]
    } else {
        &["", ".map"]
    };
    let mut places = Vec::new();
    for name in [name, file_name(name)]
        .iter()
        .flat_map(|name| suffixes.iter().map(move |end| format!("{name}{end}")))
    {
        for place in ["", "maps", "../maps"].map(|place| folder.join(place).join(&name)) {
            if place.is_file() {
                return Ok(place);
            }
            let place = place.display().to_string();
            if !places.contains(&place) {
                places.push(place);
            }
        }
    }
    Err(places)
}

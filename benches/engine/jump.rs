//! Times `halfway jump` in turn with the `pathfinding` crate.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::common::{HALFWAY, Result};
use crate::moves::by_peer;
use crate::puzzles::{Bits, Jumps};
use crate::{command, in_turn};

pub fn one_by_peer(file: &Path) -> Result<()> {
    fn length<B: Bits>((jumps, start, goal): (Jumps<B>, B, B)) -> Option<u32> {
        by_peer(&jumps, start, goal)
    }
    let puzzle = halfway::format::jump::read(File::open(file)?)?;
    let length = match puzzle.grid().free_cells().count() {
        _ if puzzle.kinds().windows(2).any(|kinds| kinds[0] != kinds[1]) => {
            return Err("the pieces differ".into());
        }
        ..=64 => length(Jumps::<u64>::of(&puzzle)),
        65..=128 => length(Jumps::<u128>::of(&puzzle)),
        _ => return Err("the board has over 128 cells".into()),
    };
    println!("{}", length.map_or(-1, i64::from));
    Ok(())
}

pub fn compare(files: &[PathBuf], rounds: usize) -> Result<()> {
    let this = std::env::current_exe()?;
    println!(
        "| Puzzle | Algorithm | Seconds | MB | Peer s | Peer MB | Speed | Memory |\n|---|---|--:|--:|--:|--:|--:|--:|"
    );
    for file in files {
        let (path, name) = (
            file.to_str().ok_or("an odd path")?,
            file.file_stem().unwrap_or_default().display(),
        );
        let own = |algorithm| {
            command(
                HALFWAY.as_ref(),
                &["jump", path, "--threads", "2", "--algorithm", algorithm],
            )
        };
        let [peer, plain, tuned] = in_turn(
            [
                command(&this, &["peer-jump", path]),
                own("bidirectional"),
                own("auto"),
            ],
            rounds,
        )?;
        for (algorithm, own) in [("bidirectional", plain), ("auto", tuned)] {
            print!(
                "| {name} | {algorithm} | {:.3} | {:.0} | {:.1} | {:.0} ",
                own.seconds, own.megabytes, peer.seconds, peer.megabytes
            );
            println!(
                "| {:.1}x | {:.3} |",
                peer.seconds / own.seconds,
                own.megabytes / peer.megabytes
            );
        }
    }
    Ok(())
}

//! `bindgen MODULE FOLDER` writes a compiled module into the site, with the script that loads it.
//!
//! It is an example because `cargo install --git` refuses a repository with programs in two packages.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true);
    bindgen.remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}

//! A module imports only from those before it, so the engine can be read in this order.

use std::fs;
use std::path::Path;

const ORDER: &str = "cpu text weight_file position margins eval weights search book compare \
    bench reports uci command";

#[test]
fn a_module_imports_only_from_those_before_it() {
    let place = |name: &str| ORDER.split(' ').position(|module| module == name);
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for module in list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let name = module.file_stem().unwrap().to_str().unwrap();
        let files = match name {
            "lib" | "main" | "testing" => continue,
            _ if module.is_dir() => list(&module).collect(),
            _ => vec![module.clone()],
        };
        let own = place(name).unwrap_or_else(|| panic!("give {name} its place in ORDER"));
        for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = fs::read_to_string(file).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//"));
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                let imported = path.split([':', ';']).next().and_then(place);
                assert!(imported.is_some_and(|it| it <= own), "{file:?}: {path}");
            }
        }
    }
}

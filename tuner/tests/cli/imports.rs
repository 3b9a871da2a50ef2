//! The order of imports that docs/architecture.md gives.

use std::path::{Path, PathBuf};

use crate::common::workspace;

/// The modules of each row of the page's table, from the top.
fn rows() -> Vec<Vec<String>> {
    let page = std::fs::read_to_string(workspace("docs/architecture.md")).unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| module"));
    let cells = table.map_while(|line| line.split('|').nth(1)).skip(2);
    let names = |cell: &str| {
        cell.split('`')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect()
    };
    cells.map(names).collect()
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => (entries.flat_map(|entry| sources(entry.unwrap().path()))).collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .is_some_and(|end| end == "rs")
                .then_some(path),
        ),
    }
}

/// The modules that a file names after `crate::`, alone or in braces.
fn imports(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let first_word = |path: &str| {
        path.trim()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .map(str::to_owned)
    };
    let paths = text
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    paths
        .filter_map(first_word)
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let (rows, root) = (rows(), workspace("tuner/src"));
    let row_of = |name: &str| {
        let row = rows
            .iter()
            .position(|row| row.iter().any(|one| one == name));
        row.unwrap_or_else(|| panic!("docs/architecture.md has no row for `{name}`"))
    };
    for file in sources(root.clone()) {
        let top = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap());
        let own = top.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&own) {
            let row = row_of(own);
            let wrong = imports(&file)
                .into_iter()
                .find(|name| name != own && row_of(name) >= row);
            assert_eq!(wrong, None, "{} imports from below", file.display());
        }
    }
}

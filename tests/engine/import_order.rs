//! The source's folders import one way, and so do the files and folders inside each.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path, sync::LazyLock};

use regex::Regex;

/// Each may import only those before it. The page is built without the engine, so it has only the first.
const LAYERS: [&str; 10] =
    ["protocol", "decode", "kafka", "schema", "formats", "sources", "decoder", "engine", "cli", "wasm"];

static PATHS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(crate::(?:layers::)?|(?:super::)+)((?:[a-z0-9_]+::)*)([A-Za-z0-9_]+|\{[^;]*\})").unwrap()
});

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each module under `folder`, with the paths from the crate's root that its code names.
fn imports_in(folder: &Path, parent: &Module, found: &mut Vec<(Module, Vec<Module>)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module =
            if matches!(&*name, "mod" | "lib") { parent.clone() } else { [&parent[..], &[name]].concat() };
        if path.is_dir() {
            imports_in(&path, &module, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            found.push((module.clone(), named_by(&module, text.split("#[cfg(test)]").next().unwrap())));
        }
    }
}

fn named_by(module: &Module, text: &str) -> Vec<Module> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let words = |text: &str| -> Module {
        text.split("::").map(str::trim).filter(|word| !word.is_empty()).map(Into::into).collect()
    };
    let mut named = Vec::new();
    for (_, [root, middle, last]) in code
        .split_inclusive(';')
        .filter(|part| part.contains("crate::") || part.contains("super::"))
        .flat_map(|part| PATHS.captures_iter(part))
        .map(|found| found.extract())
    {
        let depth =
            if root.starts_with("crate::") { 0 } else { module.len() - root.matches("super").count() };
        let ends = last.split([',', '{', '}']).filter(|end| !end.trim().is_empty());
        named.extend(ends.map(|end| [&module[..depth], &words(middle), &words(end)].concat()));
    }
    named
}

fn all_imports() -> Vec<(Module, Vec<Module>)> {
    let mut found = Vec::new();
    imports_in(Path::new("src"), &Vec::new(), &mut found);
    found.retain(|(module, _)| module.first().is_some_and(|folder| folder != "bin"));
    found
}

fn against_the_order(imports: &[(Module, Vec<Module>)]) -> Vec<String> {
    let rank = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]);
    let is_allowed = |from: &Module, to: &Module| match (rank(from), rank(to)) {
        _ if from[0] == to[0] => true,
        (Some(from), Some(to)) => to <= from,
        _ => from[0] == "ui" && to[0] == "protocol",
    };
    let pairs = imports.iter().flat_map(|(from, named)| named.iter().map(move |to| (from, to)));
    pairs
        .filter(|(from, to)| !is_allowed(from, to))
        .map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::")))
        .collect()
}

#[test]
fn no_folder_imports_a_later_one() {
    let wrong = against_the_order(&all_imports());
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_import_against_the_order_is_noticed() {
    let module = vec!["kafka".to_owned(), "record".to_owned()];
    for text in
        ["use crate::schema::Schema;", "use crate::{decode::Sink, schema};", "super::super::engine::run()"]
    {
        assert_eq!(against_the_order(&[(module.clone(), named_by(&module, text))]).len(), 1, "{text}");
    }
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    let imports = all_imports();
    let modules: BTreeSet<_> = imports.iter().map(|(module, _)| &module[..]).collect();
    let mut uses = BTreeMap::<&[String], BTreeSet<&[String]>>::new();
    for (from, to) in imports.iter().flat_map(|(from, named)| named.iter().map(move |to| (from, to))) {
        let fork = from.iter().zip(to).position(|(one, other)| one != other);
        if let Some(fork) = fork.filter(|&fork| modules.contains(&to[..=fork])) {
            uses.entry(&from[..=fork]).or_default().insert(&to[..=fork]);
        }
    }
    // What uses nothing that remains, or is used by nothing that remains, is in no circle.
    let is_in_between = |uses: &BTreeMap<_, BTreeSet<_>>, module: &&[String]| {
        uses[module].iter().any(|used| uses.contains_key(used))
            && uses.values().any(|used| used.contains(module))
    };
    while let Some(free) = uses.keys().copied().find(|module| !is_in_between(&uses, module)) {
        uses.remove(free);
    }
    let remaining = |(module, used): (&&[String], &BTreeSet<&[String]>)| {
        let used: Vec<_> =
            used.iter().filter(|used| uses.contains_key(*used)).map(|used| &*used[used.len() - 1]).collect();
        format!("{} -> {}", module.join("::"), used.join(", "))
    };
    assert!(uses.is_empty(), "{:#?}", uses.iter().map(remaining).collect::<Vec<_>>());
}

//! Each declared option reaches the command line, the JavaScript API and the manual.

use std::{fs, process::Command};

use magicbyte::engine::batch::Arguments;
use magicbyte::protocol::{Isolation, Options};
use serde_json::json;

fn camel_case(name: &str) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_')
        .enumerate()
        .map(|(at, word)| if at == 0 { word.to_owned() } else { capital(word) })
        .collect()
}

#[test]
fn every_option_has_a_flag_a_type_and_a_place_in_the_manual() {
    let help = Command::new(env!("CARGO_BIN_EXE_magicbyte")).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let [types, manual] =
        ["www/js/api/types.d.ts", "docs/command-line.md"].map(|path| fs::read_to_string(path).unwrap());
    for option in Options::DECLARED {
        let flag = format!("--{}", option.name.replace('_', "-"));
        assert!(help.contains(&flag) && help.contains(option.help), "{flag} in --help");
        assert!(manual.contains(&flag), "{flag} in docs/command-line.md");
        assert!(types.contains(&format!(" {}?:", camel_case(option.name))), "{flag} in types.d.ts");
    }
}

#[test]
fn the_api_takes_the_released_names() {
    let given = json!({
        "charset": "koi8-r", "avroOmitNulls": true, "avroShortNames": true, "avroPlainUnions": null,
        "maxMessageBytes": 500, "isolation": "read_uncommitted", "filter": "x",
    });
    let expected = Options {
        charset: Some("koi8-r".into()),
        avro_omit_nulls: true,
        avro_short_names: true,
        max_message_bytes: 500,
        isolation: Isolation::ReadUncommitted,
        ..Options::default()
    };
    assert_eq!(serde_json::from_value::<Arguments>(given).unwrap().options(), expected);
}

#[test]
fn a_wrong_name_or_value_is_refused_with_its_name() {
    let refusal = |given| serde_json::from_value::<Arguments>(given).unwrap_err().to_string();
    let misspelt = refusal(json!({"avroOmitNull": true}));
    assert!(misspelt.contains("`avroOmitNull`") && misspelt.contains("`avroOmitNulls`"), "{misspelt}");
    assert!(refusal(json!({"maxMessageBytes": "2MB"})).contains("`maxMessageBytes`"));
}

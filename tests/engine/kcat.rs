//! The kcat command. A real shell runs it; `make check-encode` also runs it against a real broker.

use std::process::Command;

use magicbyte::engine::encode::kcat_command;
use magicbyte::kafka::record::{Header, Record};

use crate::support::random;

/// The arguments and the standard input that kcat would get.
fn received(command: &str) -> (Vec<Vec<u8>>, Vec<u8>) {
    let script = format!("kcat() {{ printf '%s\\0' $# \"$@\"; cat; }}\nBROKER=host\n{command}");
    let output = Command::new("bash").args(["-c", &script]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command}");
    let count: usize =
        String::from_utf8_lossy(output.stdout.split(|&byte| byte == 0).next().unwrap()).parse().unwrap();
    let mut pieces: Vec<_> =
        output.stdout.splitn(count + 2, |&byte| byte == 0).skip(1).map(<[u8]>::to_vec).collect();
    let input = pieces.pop().unwrap();
    (pieces, input)
}

#[test]
fn the_shell_hands_kcat_the_exact_bytes() {
    let tricky = ["-v", "%s%", "'; echo x '", "$(id)`id`", "\\c\\0", "<key><end>", "!!\n\n", "\u{202e}"];
    let mut random = fastrand::Rng::with_seed(6);
    for text in tricky {
        let mut piece =
            || [text.as_bytes(), &random::bytes(&mut random), random::text(&mut random).as_bytes()].concat();
        let (key, value, mut header) = (piece(), piece(), piece());
        header.retain(|&byte| byte != 0);
        let record = Record {
            topic: Some(text.into()),
            key: Some(&key[..]).into(),
            headers: Some(vec![Header { key: b"h".into(), value: Some((&header).into()) }]),
            ..Record::from_value(&value)
        };
        let (arguments, input) = received(&kcat_command(&record).unwrap());
        let after =
            |flag: &str| &arguments[1 + arguments.iter().position(|it| it == flag.as_bytes()).unwrap()];
        assert_eq!(input, [&key[..], after("-K"), &value].concat());
        assert_eq!((after("-t"), after("-H")), (&text.into(), &[b"h=", &header[..]].concat()));
        let occurrences =
            |flag| input.windows(after(flag).len()).filter(|window| window == after(flag)).count();
        assert_eq!((occurrences("-K"), occurrences("-D")), (1, 0));
    }
}

#[test]
fn what_kcat_cannot_express_is_said() {
    let with_header = |key: &'static [u8], value: &'static [u8]| Record {
        headers: Some(vec![Header { key: key.into(), value: Some(value.into()) }]),
        ..Record::from_value(b"v")
    };
    for (record, why) in [
        (with_header(b"attempts", b"\0\0\0\x01"), "header `attempts`: it has a zero byte"),
        (with_header(b"", b"c"), "its key is empty"),
        (with_header(b"a=b", b"c"), "equals sign"),
        (Record::from_value(b""), "an empty value without a key"),
    ] {
        assert!(kcat_command(&record).unwrap_err().contains(why));
    }
}

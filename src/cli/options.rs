//! A flag for each declared option.

use clap::{Arg, ArgAction, ArgMatches, Command, Error};
use serde_json::Value;

use crate::protocol::{Declaration, Options};

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.args(Self::DECLARED.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches).map(|()| options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for option in Self::DECLARED {
            if let Some(value) = matches.get_one::<Value>(option.name) {
                (option.set)(self, value.clone()).expect("the flag's parser tried the value");
            }
        }
        Ok(())
    }
}

fn flag(option: &'static Declaration) -> Arg {
    // clap wants names that last as long as the program.
    let long = &*option.name.replace('_', "-").leak();
    let flag = Arg::new(option.name)
        .long(long)
        .help(option.help)
        .value_parser(move |text: &str| parse(option, text));
    let with_default = |default: &dyn std::fmt::Display| format!("{} [default: {default}]", option.help);
    match option.default() {
        Value::Bool(_) => flag.action(ArgAction::SetTrue),
        Value::Number(default) => flag.value_name("N").help(with_default(&default)),
        Value::String(default) => flag.value_name("NAME").help(with_default(&default)),
        _ => flag.value_name("NAME"),
    }
}

fn parse(option: &Declaration, text: &str) -> Result<Value, String> {
    let value = match option.default() {
        Value::Bool(_) => Value::Bool(text == "true"),
        Value::Number(_) => text.parse::<u64>().map_err(|error| error.to_string())?.into(),
        _ => text.into(),
    };
    (option.set)(&mut Options::default(), value.clone()).map_err(|error| error.to_string())?;
    Ok(value)
}

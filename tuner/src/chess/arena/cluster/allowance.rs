//! What a run may set in a worker's engine. A worker lends only what its owner allowed.

use crate::base::error::{Error, Result};
use crate::chess::uci::option_names::{mentions, words};
use crate::chess::uci::{Declaration, Greeting, OptionKind};

/// The megabytes of a table that need no allowance, unless the engine's default is larger.
const FREE_MEGABYTES: f64 = 64.0;

const THREADS: &str = "thread threads cores cpus workers";
const MEMORY: &str = "memory mb hashsize hashtable cachesize ttsize";
/// Last words of a table's name. Elsewhere they name weights, as in `HashMoveBonus`.
const TABLES: [&str; 2] = ["hash", "cache"];
/// Words in the name of a switch that reads or writes files.
const FILES: &str = "book debug dump experience file learn learning log logfile logging \
    ownbook path persist persistent record save trace write";

/// What an option can take from the machine.
enum Cost {
    /// Threads or memory: how much the engine takes unasked, and how much any run may ask for.
    Amount {
        usual: f64,
        free: f64,
    },
    Files,
}

fn cost(option: &Declaration) -> Option<Cost> {
    let words = words(&option.name);
    let is_table = words.last().is_some_and(|last| TABLES.contains(&&**last));
    let (usual, free) = match option.kind {
        OptionKind::Check => return mentions(&words, FILES).then_some(Cost::Files),
        OptionKind::Combo(_) | OptionKind::Text(_) if mentions(&words, FILES) => {
            return Some(Cost::Files);
        }
        _ if mentions(&words, THREADS) => (1.0, 1.0),
        _ if is_table || mentions(&words, MEMORY) => {
            let usual = option.default.parse().unwrap_or(0.0);
            (usual, FREE_MEGABYTES.max(usual))
        }
        _ => return None,
    };
    Some(Cost::Amount { usual, free })
}

/// Whether a setting can only be a number, a switch or one of the engine's own choices. No other
/// crosses the network, since it may be a path or a secret.
pub(super) fn is_plain(greeting: &Greeting, name: &str, value: &str) -> bool {
    greeting
        .option(name)
        .is_some_and(|option| match &option.kind {
            OptionKind::Text(default) => {
                default.parse::<f64>().is_ok() && value.parse::<f64>().is_ok()
            }
            OptionKind::Button => false,
            _ => option.objection(value).is_none(),
        })
}

/// Whether the owner's option only allows a run to ask for so much, and is not set by itself.
pub(super) fn only_allows(greeting: &Greeting, name: &str, value: &str) -> bool {
    let cost = greeting.option(name).and_then(cost);
    matches!(cost, Some(Cost::Amount { usual, .. }) if value.parse().is_ok_and(|it: f64| it > usual))
}

/// Refuses a value that takes more than the owner's own, `allowed`. A tuned option has no `value`.
pub(super) fn check(
    option: &Declaration,
    value: Option<&str>,
    allowed: Option<&str>,
) -> Result<()> {
    let number = |text: Option<&str>| text?.parse::<f64>().ok();
    let is_allowed = match cost(option) {
        None => true,
        // To some engines, no threads are all that there are.
        Some(Cost::Amount { usual, free }) => number(value).is_some_and(|asked| {
            (usual.min(1.0)..=number(allowed).unwrap_or(free)).contains(&asked)
        }),
        Some(Cost::Files) => {
            let is_asked = |text: &str| value.is_some_and(|value| value.eq_ignore_ascii_case(text));
            ["false", &option.default]
                .into_iter()
                .chain(allowed)
                .any(is_asked)
                || (value.is_none()
                    && allowed.is_some_and(|text| !text.eq_ignore_ascii_case("false")))
        }
    };
    let name = &option.name;
    match value {
        _ if is_allowed => Ok(()),
        Some(value) => Err(Error::input(format!(
            "the run sets {name}={value}, which a worker allows only with --option \"{name}={value}\""
        ))),
        None => Err(Error::input(format!(
            "the run tunes {name}, which takes threads, memory or files that the worker does not lend"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(text: &str) -> Declaration {
        Declaration::parse(&format!("option name {text}")).unwrap()
    }

    #[test]
    fn a_run_gets_no_more_threads_memory_or_files_than_the_owner_allowed() {
        let spin = |name| declared(&format!("{name} type spin default 16 min 0 max 9999"));
        let log = || declared("Use Search Log type check default false");
        for (option, value, allowed, is_lent) in [
            (spin("Threads"), Some("1"), None, true),
            (spin("Threads"), Some("0"), None, false),
            (spin("Number of Threads"), Some("2"), None, false),
            (spin("Threads"), Some("4"), Some("4"), true),
            (spin("Hash"), Some("64"), None, true),
            (spin("Hash"), Some("64"), Some("32"), false),
            (spin("PawnHash"), Some("65"), None, false),
            (spin("NalimovCache"), Some("512"), Some("1024"), true),
            (spin("Hash"), None, None, false),
            (spin("HashMoveBonus"), None, None, true),
            (spin("LmrLogScale"), Some("900"), None, true),
            (log(), Some("true"), None, false),
            (log(), None, None, false),
            (log(), Some("false"), None, true),
            (log(), Some("true"), Some("true"), true),
        ] {
            let outcome = check(&option, value, allowed);
            assert_eq!(outcome.is_ok(), is_lent, "{} {value:?}", option.name);
        }
    }

    #[test]
    fn a_run_cannot_send_a_worker_a_path_or_a_command() {
        let lines = [
            "Log type string default",
            "Scale type string default 0.5",
            "Hash type spin default 1 min 1 max 9",
        ];
        let greeting = Greeting {
            options: lines.map(declared).into(),
            ..Greeting::default()
        };
        assert!(is_plain(&greeting, "Hash", "4") && is_plain(&greeting, "Scale", "0.7"));
        for (name, value) in [
            ("Log", "out.txt"),
            ("Log", "1"),
            ("Scale", "1\nquit"),
            ("Hash", "4\nquit"),
            ("Hash\nquit", "4"),
        ] {
            assert!(!is_plain(&greeting, name, value), "{name} {value}");
        }
    }
}

//! Tells weights from the other numbers of a program, and gives each a range and a step.

use std::collections::HashSet;

use super::definitions::Definition;
use super::literal::Form;
use super::tokens::{Kind, Token, has_word, outermost};
use super::{Number, Sources};
use crate::base::space::Parameter;

/// Words in the names of numbers that are no weights: anywhere, first, and last.
const ANY_WORD: &str = "mate checkmate inf infinite infinity ply plies mask masks magic magics seed version flag flags zobrist mirror flip mailbox nodes rights";
const FIRST_WORD: &str = "max ix idx index num no is map";
const LAST_WORD: &str = "size nb num count len length bits shift index idx none key keys offsets phase mb ms draw pv multipv threads hash overhead contempt unknown";
/// From this size on a number is a king's value or stands for infinity, unless it stands alone and
/// is neither round nor as large as the second.
const VAST: [f64; 2] = [10_000.0, 32_000.0];

/// A number that could be tuned.
pub(crate) struct Weight {
    pub parameter: Parameter,
    /// The file and the line.
    pub place: String,
    /// Why it is tuned only if it is asked for by name.
    pub doubt: Option<&'static str>,
}

/// The names that the program uses in ways that tell something of their numbers.
#[derive(Default)]
pub(super) struct Uses {
    structural: HashSet<String>,
    changed: HashSet<String>,
    divisors: HashSet<String>,
}

impl Uses {
    pub fn add(&mut self, tokens: &[Token]) {
        for at in (2..tokens.len()).filter(|&at| tokens[at].kind == Kind::Word) {
            let (name, previous, rest) = (tokens[at].text, &tokens[at - 1], &tokens[at + 1..]);
            let Some(next) = outermost(rest).take(4).find(|&at| rest[at].text != "[") else {
                continue;
            };
            let is_index = previous.text == "["
                && (tokens[at - 2].kind == Kind::Word || tokens[at - 2].text == "]")
                && rest[next].text == "]";
            let is_number = |one: &Token| one.kind == Kind::Number || one.is("- { [");
            let is_computed = rest[next].text == "=" && !rest.get(next + 1).is_some_and(is_number);
            let is_bits = previous.is("& |")
                && (tokens[at - 2].kind == Kind::Word || tokens[at - 2].is(") ]"))
                && !rest[next].is("= ( ,");
            if is_index || is_bits || previous.is("case << == != |= &=") {
                self.structural.insert(name.to_owned());
            } else if is_computed
                || previous.is("++ --")
                || rest[next].is("+= -= *= /= |= ^= &= ++ --")
            {
                self.changed.insert(name.to_owned());
            } else if previous.is("/ % /= %=") {
                self.divisors.insert(name.to_owned());
            }
        }
    }
}

impl Sources {
    /// The decimal numbers that a name leads to, in the order of the files.
    pub fn weights(&self) -> Vec<Weight> {
        let counts_up = |at: usize| {
            let value = |at: usize| scalar(&self.definitions.get(at)?.1);
            value(at).is_some() && value(at + 1) == value(at).map(|value| value + 1.0)
        };
        let begins_enumeration = |at: usize| {
            counts_up(at)
                && (scalar(&self.definitions[at].1) == Some(0.0)
                    || (counts_up(at + 1) && counts_up(at + 2)))
        };
        let (mut weights, mut is_enumerated) = (Vec::new(), false);
        for (at, (_, definition)) in self.definitions.iter().enumerate() {
            is_enumerated = begins_enumeration(at) || (is_enumerated && counts_up(at - 1));
            let values: Vec<f64> = values(definition)
                .filter(|&one| !is_vast(one, true))
                .collect();
            let doubt = self.doubt(definition, &values);
            let doubt = doubt.or(is_enumerated.then_some("it counts on from its neighbours"));
            // A lone 0 has no size of its own, and takes that of what stands around it.
            let around =
                &self.definitions[at.saturating_sub(2)..(at + 3).min(self.definitions.len())];
            let spread = match values.iter().any(|&one| one != 0.0) {
                true => spread(&values),
                false => spread(&Vec::from_iter(
                    around.iter().filter_map(|one| scalar(&one.1)),
                ))
                .min(10.0),
            };
            let numbers = (0..definition.entries.len()).map(|entry| self.number((at, entry)));
            weights.extend(numbers.filter_map(|number| self.weight(&number, doubt, spread)));
        }
        weights
    }

    fn doubt(&self, definition: &Definition, values: &[f64]) -> Option<&'static str> {
        let root = definition.name.split('[').next().unwrap_or_default();
        let is_state = match definition.is_local {
            true => self.uses.changed.contains(root) || values.iter().all(|one| one.abs() <= 1.0),
            false => values.iter().all(|&one| one == 0.0),
        };
        Some(
            if definition.is_doubtful || (is_state && !definition.is_constant) {
                VARIABLE
            } else if self.uses.structural.contains(root) {
                "it is used as an index, a label or bits"
            } else if values.len() > 2
                && values.iter().all(|one| one.abs() <= 1.0)
                && values.contains(&1.0)
            {
                "its table holds only flags"
            } else if is_misnamed(root) {
                MISNAMED
            } else {
                return None;
            },
        )
    }

    fn weight(&self, number: &Number, doubt: Option<&'static str>, spread: f64) -> Option<Weight> {
        let (definition, entry) = (number.definition, number.entry);
        let literal = entry.literal.as_ref().ok()?;
        let (value, kind) = (literal.value, number.kind());
        let doubt = doubt
            .or(is_vast(value, !entry.path.is_empty()).then_some("it is too large for a weight"));
        let doubt = doubt.or(entry
            .path
            .split('.')
            .skip(1)
            .any(is_misnamed)
            .then_some(MISNAMED));
        let doubt = doubt.filter(|_| !number.is_marked());
        if !matches!(literal.form, Form::Whole | Form::Real) || doubt == Some(VARIABLE) {
            return None;
        }
        let integer = literal.form == Form::Whole && kind.is_real != Some(true);
        let [mut min, mut max] = entry.bounds.unwrap_or(kind.limits());
        if entry.bounds.is_none()
            && (definition.is_divisor || self.uses.divisors.contains(&definition.name))
        {
            let least = if integer {
                (value / 8.0).abs().ceil().copysign(value)
            } else {
                value / 8.0
            };
            *(if value < 0.0 { &mut max } else { &mut min }) = least;
        }
        let step = (value.abs() / 10.0).max(spread / 3.0);
        let guess = match integer {
            true => step.max(value.abs().sqrt() / 2.0).max(1.0).round(),
            false if step == 0.0 => 0.1,
            false => crate::formats::cells::rounded(step, 2),
        };
        let step =
            (entry.step.filter(|&step| step > 0.0)).or(entry.bounds.is_none().then_some(guess));
        Some(Weight {
            parameter: Parameter {
                integer,
                given_step: step,
                ..Parameter::real(self.name_of(number)?, value, min.min(value), max.max(value))
            },
            place: number.place(),
            doubt,
        })
    }
}

const VARIABLE: &str = "it is a variable";
const MISNAMED: &str = "its name is not that of a weight";

fn is_misnamed(name: &str) -> bool {
    let words = words(name);
    let is_among = |all: &str, word: Option<&String>| word.is_some_and(|one| has_word(all, one));
    words.iter().any(|word| has_word(ANY_WORD, word))
        || is_among(FIRST_WORD, words.first())
        || (is_among(LAST_WORD, words.last()) && !words.iter().any(|word| word == "window"))
}

fn is_vast(value: f64, is_in_table: bool) -> bool {
    value.abs() >= VAST[usize::from(value % 1000.0 != 0.0 && !is_in_table)]
}

fn values(definition: &Definition) -> impl Iterator<Item = f64> {
    let literals = definition.entries.iter().flat_map(|one| &one.literal);
    literals.filter(|one| one.is_number()).map(|one| one.value)
}

fn scalar(definition: &Definition) -> Option<f64> {
    (definition.entries.len() == 1).then(|| values(definition).next())?
}

/// How far apart the entries of a table typically are. Those of a short one, such as the pieces'
/// values, may be of quite different sizes.
fn spread(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let distance = values.iter().map(|one| (one - mean).abs()).sum::<f64>() / values.len() as f64;
    let sizes = values
        .iter()
        .map(|one| one.abs())
        .filter(|&size| size > 0.0);
    match values.len() {
        0..16 => sizes.reduce(f64::min).unwrap_or(0.0).min(distance),
        _ => distance.min(30.0),
    }
}

/// `MaxPly` and `MAX_PLY` as `max` and `ply`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((follows_lowercase && letter.is_uppercase()).then_some('_'));
        spaced.extend(letter.to_lowercase());
        follows_lowercase = letter.is_lowercase();
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words
        .filter(|one| !one.is_empty())
        .map(str::to_owned)
        .collect()
}

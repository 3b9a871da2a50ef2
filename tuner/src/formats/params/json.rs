//! A JSON object from names to numbers, or to weather-factory's objects.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::Deserializer;
use serde::de::{self, Deserialize, MapAccess, Visitor};

use super::{Entry, Field, List};
use crate::error::{Error, Result};
use crate::formats::cells::Numbers;
use crate::formats::text::{content, quoted};

pub(super) fn read(text: &str, list: &mut List) -> Result<()> {
    let mut json = String::new();
    for line in text.lines() {
        json.extend([content(line).unwrap_or_default(), "\n"]);
    }
    let (path, line) = (list.path, Cell::new(1));
    let mut refusal = None;
    let mut parser = serde_json::Deserializer::from_reader(Counted {
        rest: json.as_bytes(),
        line: &line,
    });
    let parsed = parser.deserialize_map(Parameters {
        list,
        line: &line,
        refusal: &mut refusal,
    });
    parsed.and_then(|()| parser.end()).map_err(|cause| {
        refusal.unwrap_or_else(|| {
            Error::at(
                path,
                cause.line().max(1),
                format!("bad JSON: {}", without_place(&cause)),
            )
        })
    })
}

fn without_place(cause: &impl fmt::Display) -> String {
    let text = cause.to_string();
    text.rsplit_once(" at line ")
        .map_or(&*text, |parts| parts.0)
        .chars()
        .take(200)
        .collect()
}

/// Tells how far the parser has come, which serde does not.
struct Counted<'a> {
    rest: &'a [u8],
    line: &'a Cell<usize>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.read(buffer)?;
        let line_ends = buffer[..count]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        self.line.set(self.line.get() + line_ends);
        Ok(count)
    }
}

/// Takes the entries one by one, because a map would lose the first of two equal keys.
struct Parameters<'a, 'b> {
    list: &'a mut List<'b>,
    line: &'a Cell<usize>,
    refusal: &'a mut Option<Error>,
}

impl<'de> Visitor<'de> for Parameters<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a key for each parameter")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<(), Map::Error> {
        while let Some(name) = map.next_key::<String>()? {
            let line = self.line.get();
            let added = match map.next_value() {
                Ok(Described(entry)) => self.list.add(Entry {
                    name,
                    line,
                    ..entry
                }),
                Err(cause) => {
                    Err(self
                        .list
                        .refusal(self.line.get(), &name, &without_place(&cause)))
                }
            };
            if let Err(error) = added {
                *self.refusal = Some(error);
                return Err(de::Error::custom("refused"));
            }
        }
        Ok(())
    }
}

/// A parameter without its name.
#[derive(Default)]
struct Described(Entry);

impl<'de> Deserialize<'de> for Described {
    fn deserialize<Parser: Deserializer<'de>>(parser: Parser) -> Result<Self, Parser::Error> {
        parser.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Described {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, or an object with value, min_value, max_value and step")
    }

    fn visit_f64<Fault>(self, value: f64) -> Result<Self, Fault> {
        Ok(Self(Entry { value, ..self.0 }))
    }

    fn visit_i64<Fault: de::Error>(self, value: i64) -> Result<Self, Fault> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<Fault: de::Error>(self, value: u64) -> Result<Self, Fault> {
        self.visit_f64(value as f64)
    }

    fn visit_map<Map: MapAccess<'de>>(mut self, mut map: Map) -> Result<Self, Map::Error> {
        let mut seen = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let fault =
                |cause: &str| de::Error::custom(format!("the key {} {cause}", quoted(&key)));
            let field = Field::named(&key)
                .ok_or_else(|| fault("is not value, min_value, max_value, step, type or scale"))?;
            if seen.contains(&field) {
                return Err(fault("is given twice"));
            }
            seen.push(field);
            let cell = match field {
                Field::Name | Field::Type | Field::Scale | Field::Note => map.next_value()?,
                _ => map
                    .next_value::<Option<f64>>()?
                    .map(|value| value.to_string())
                    .unwrap_or_default(),
            };
            field
                .store(&cell, &mut self.0, |cell| Numbers::default().read(cell))
                .map_err(de::Error::custom)?;
        }
        if !seen.contains(&Field::Value) {
            return Err(de::Error::custom("it has no value"));
        }
        Ok(self)
    }
}

//! The parameters that an engine offers, and the user's choices among them.

mod listing;
mod selection;

use std::collections::HashMap;

use highlander_engine::Weights;

use crate::base::error::{Error, Result};
use crate::base::space::Parameter;
use crate::chess::game::SEARCH_GROUP;
use crate::chess::uci::option_names::{is_housekeeping, is_preference};
use crate::chess::uci::{Greeting, UciEngine, preflight};
use crate::formats::params;
use crate::plan::config::weights::{self, Assignment};
use crate::plan::config::{Config, Number, ParameterConfig};
use crate::source::{Sources, with_index};
use listing::{as_asked, check_value, of_entry};

#[derive(Clone, Debug)]
struct Item {
    parameter: Parameter,
    /// Its value before the user said anything.
    own: f64,
    /// Whether a pattern may pick it, and whether it is tuned when there is no pattern.
    is_offered: bool,
    is_usual: bool,
    /// Whether the user listed it as a parameter, and whether they gave it a value.
    is_listed: bool,
    is_set: bool,
}

/// What is said of a name that is not in the catalog.
enum Stranger {
    NoWeight,
    NoNumber,
    NoOption(Box<UciEngine>, Greeting),
    /// It is a new parameter.
    Welcome,
}

pub(crate) struct Catalog {
    items: Vec<Item>,
    places: HashMap<String, usize>,
    stranger: Stranger,
    /// The engine whose options these are.
    engine: Option<UciEngine>,
    /// The options whose declarations make no sense, and why.
    flaws: Vec<(String, String)>,
    /// Whether the values go where any text can, so that the user may make up choices.
    takes_words: bool,
}

impl Catalog {
    /// A catalog of whatever the user lists.
    pub fn open() -> Self {
        Self {
            items: Vec::new(),
            places: HashMap::new(),
            stranger: Stranger::Welcome,
            engine: None,
            flaws: Vec::new(),
            takes_words: false,
        }
    }

    /// A catalog of whatever the user lists for a program.
    pub fn of_program() -> Self {
        Self {
            takes_words: true,
            ..Self::open()
        }
    }

    pub fn embedded() -> Self {
        let mut catalog = Self::open();
        catalog.stranger = Stranger::NoWeight;
        for (spec, &value) in Weights::specs().iter().zip(Weights::default().values()) {
            let [value, min, max] = [value, spec.min, spec.max].map(f64::from);
            let item = catalog.add(Parameter::integer(&spec.name, value, min, max));
            // What suits a search of a few hundred nodes need not suit a real one.
            item.is_usual = !spec.name.starts_with(SEARCH_GROUP);
            item.is_set = true;
        }
        catalog
    }

    /// The engine's numbers, switches and choices. Unless `is_strict`, it may have others that it does not declare.
    pub fn of_options(engine: &UciEngine, greeting: &Greeting, is_strict: bool) -> Self {
        let mut catalog = Self::open();
        for option in &greeting.options {
            let (name, flaw) = (&option.name, option.flaw());
            let is_free = !is_housekeeping(name) && engine.option(name).is_none();
            catalog
                .flaws
                .extend(flaw.filter(|_| is_free).map(|flaw| (name.clone(), flaw)));
            if let Some(parameter) = option.parameter() {
                let can_move = parameter.range() > 0.0 && !parameter.start.is_nan();
                let item = catalog.add(parameter);
                (item.is_offered, item.is_usual) = (is_free && can_move, !is_preference(name));
            }
        }
        catalog.engine = Some(engine.clone());
        if is_strict {
            catalog.stranger = Stranger::NoOption(Box::new(engine.clone()), greeting.clone());
        }
        // Option names match in any case.
        for (place, item) in catalog.items.iter().enumerate() {
            let folded = item.parameter.name.to_lowercase();
            catalog.places.entry(folded).or_insert(place);
        }
        catalog
    }

    /// The numbers of an engine's source.
    pub fn of_source(sources: &Sources) -> Result<Self> {
        let mut catalog = Self::open();
        catalog.stranger = Stranger::NoNumber;
        for weight in sources.weights() {
            catalog.add(weight.parameter).is_usual = weight.doubt.is_none();
        }
        if catalog.items.is_empty() {
            let hint =
                "numbers within expressions are taken from lines that have the comment `tune`";
            return Err(Error::input("the source has no named number to tune").hint(hint));
        }
        // The halves of a pair go by their indices too.
        for (place, item) in catalog.items.iter().enumerate() {
            catalog
                .places
                .entry(with_index(&item.parameter.name))
                .or_insert(place);
        }
        Ok(catalog)
    }

    fn add(&mut self, parameter: Parameter) -> &mut Item {
        let place = self.items.len();
        self.places.insert(parameter.name.clone(), place);
        self.items.push(Item {
            own: parameter.start,
            parameter,
            is_offered: true,
            is_usual: true,
            is_listed: false,
            is_set: false,
        });
        &mut self.items[place]
    }

    fn find(&mut self, name: &str, place: &dyn Fn(String) -> Error) -> Result<&mut Item> {
        let ignores_case = matches!(self.stranger, Stranger::NoOption(..));
        let folded = || self.places.get(&ignores_case.then(|| name.to_lowercase())?);
        if let Some(&index) = self.places.get(name).or_else(folded) {
            return Ok(&mut self.items[index]);
        }
        match &self.stranger {
            Stranger::Welcome if name.trim().is_empty() || name.contains(char::is_control) => {
                Err(place(format!("{name:?} cannot be a parameter's name")))
            }
            Stranger::Welcome => {
                let item = self.add(Parameter::real(name, f64::NAN, f64::NEG_INFINITY, f64::INFINITY));
                item.is_offered = false;
                Ok(item)
            }
            Stranger::NoWeight => Err(place(format!("the embedded engine has no weight \"{name}\""))
                .suggest(name, self.names())
                .hint("`highlander export default` lists them all; for another engine's weights, give --engine")),
            Stranger::NoNumber => Err(place(format!("the source has no weight \"{name}\""))
                .suggest(name, self.names())
                .hint("`highlander check FILE --as source --list` lists them all")),
            Stranger::NoOption(_, greeting) if greeting.option(name).is_some() => {
                Err(place(format!("the engine's option \"{name}\" is neither a number nor a choice, so it cannot be tuned")))
            }
            Stranger::NoOption(engine, greeting) => Err(preflight::no_such_option(engine, greeting, name, place)),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.parameter.name.as_str())
    }

    /// Takes the parameters of a config: from its file, its table, its fixed values and its start.
    pub fn apply(&mut self, config: &Config) -> Result<()> {
        if let Some(path) = &config.params {
            for entry in params::read(path)? {
                let place = |cause| Error::at(path, entry.line, cause);
                let is_untyped = matches!(self.stranger, Stranger::Welcome) && config.fit.is_none();
                let asked = of_entry(
                    &entry,
                    &self.find(&entry.name, &place)?.parameter,
                    is_untyped,
                );
                self.list(&entry.name, &asked, &place)?;
            }
        }
        for (name, asked) in &config.parameters {
            self.list(name, asked, &|cause| {
                config.source.error_in("parameters", name, cause)
            })?;
        }
        for (name, value) in &config.fixed {
            let item = self.set(name, value.0, &|cause| {
                config.source.error_in("fixed", name, cause)
            })?;
            (item.is_offered, item.is_listed) = (false, false);
        }
        let start = weights::read(config.start.as_deref().unwrap_or("default"))?;
        // A start may give the value of a listed parameter, but brings no new names.
        let new = (start.iter()).find(|one| !self.places.contains_key(&one.name));
        if let (Some(new), Stranger::Welcome) = (new, &self.stranger) {
            let error = new.error(format!("there is no parameter \"{}\"", new.name));
            return Err(error.suggest(&new.name, self.names()));
        }
        self.assign(&start)?;
        for Item { parameter, .. } in self.items.iter().filter(|item| item.is_listed) {
            check_value(parameter, parameter.start)
                .map_err(|cause| config.source.error_in("parameters", &parameter.name, cause))?;
        }
        Ok(())
    }

    fn list(
        &mut self,
        name: &str,
        asked: &ParameterConfig,
        place: &dyn Fn(String) -> Error,
    ) -> Result<()> {
        let takes_words = self.takes_words;
        let item = self.find(name, place)?;
        item.parameter = as_asked(&item.parameter, asked, takes_words).map_err(place)?;
        (item.is_listed, item.is_set) = (true, true);
        Ok(())
    }

    fn set(
        &mut self,
        name: &str,
        value: f64,
        place: &dyn Fn(String) -> Error,
    ) -> Result<&mut Item> {
        let item = self.find(name, place)?;
        check_value(&item.parameter, value).map_err(place)?;
        (item.parameter.start, item.is_set) = (value, true);
        Ok(item)
    }

    /// Gives parameters other values.
    pub fn assign(&mut self, assignments: &[Assignment]) -> Result<()> {
        assignments.iter().try_for_each(|one| {
            let place = |cause| one.error(cause);
            // SPSA files carry fractions; one that the user types is a slip.
            let parameter = &self.find(&one.name, &place)?.parameter;
            let rounds = parameter.integer
                && parameter.choices().is_empty()
                && one.place.is_some()
                && (self.engine.is_some() || matches!(self.stranger, Stranger::NoNumber));
            let value = if rounds {
                one.value.round() + 0.0
            } else {
                one.value
            };
            self.set(&one.name, value, &place).map(drop)
        })
    }

    /// The parameter as it now stands, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.places
            .get(name)
            .map(|&place| &self.items[place].parameter)
    }

    /// Whether any name may be listed.
    pub fn is_open(&self) -> bool {
        matches!(self.stranger, Stranger::Welcome) && self.engine.is_none()
    }

    /// Takes the parameters of a config, and gives its baseline, which is held to what is declared.
    pub fn apply_with_baseline(&mut self, config: &mut Config) -> Result<Vec<(String, f64)>> {
        let baseline = std::mem::take(&mut config.baseline);
        for (name, value) in &baseline {
            let declared = self
                .get(name)
                .map_or(Ok(()), |one| check_value(one, value.0));
            declared.map_err(|cause| config.source.error_in("baseline", name, cause))?;
        }
        self.apply(config)?;
        if let Some(name) = baseline.keys().find(|name| self.get(name).is_none()) {
            let cause = format!("the baseline has \"{name}\", which is no parameter");
            return Err(config
                .source
                .error_in("baseline", name, cause)
                .suggest(name, self.names()));
        }
        Ok(baseline
            .into_iter()
            .map(|(name, value)| (name, value.0))
            .collect())
    }

    pub fn is_listed(&self, name: &str) -> bool {
        (self.places.get(name)).is_some_and(|&place| self.items[place].is_listed)
    }

    /// The engine's own value of each parameter that has been given another.
    pub fn displaced(&self) -> impl Iterator<Item = (String, Vec<Number>)> {
        let items = self.items.iter();
        (items.filter(|item| item.own.is_finite() && item.own != item.parameter.start))
            .map(|item| (item.parameter.name.clone(), vec![Number(item.own)]))
    }

    /// The parameters that have been given a value.
    pub fn assigned(&self) -> Vec<Parameter> {
        let set = self.items.iter().filter(|item| item.is_set);
        set.map(|item| item.parameter.clone()).collect()
    }

    /// All values by name, with `assignments` among them.
    pub fn values(&mut self, assignments: &[Assignment]) -> Result<Vec<(String, f64)>> {
        self.assign(assignments)?;
        let assigned = self.assigned().into_iter();
        Ok(assigned.map(|one| (one.name, one.start)).collect())
    }
}

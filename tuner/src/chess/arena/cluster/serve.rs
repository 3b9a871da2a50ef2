//! `highlander worker`: listens for runs, and joins those that suit it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;

use super::equipment::{Engagement, Equipment};
use super::link::Link;
use super::requirements::Requirements;
use super::wire::{self, News, OFFERS, Offer, PROTOCOL, RunId};
use super::worker::{Crew, REST, playing};
use crate::base::error::{Error, Result};
use crate::base::stop;
use crate::chess::arena::{Server, WorkerLog};
use crate::system::make_room;

/// A run that has not been offered for this long is over.
const GONE: Duration = Duration::from_secs(10);

/// Plays for every run on `server` that `equipment` suits, until a signal asks to stop.
pub(crate) fn serve(
    server: &Server,
    name: String,
    threads: usize,
    equipment: &Equipment,
    log: &WorkerLog,
) -> Result<()> {
    if !equipment.0.is_empty() {
        make_room(threads, 2)?;
    }
    let link = Link::connect(server, log)?;
    let subscribed = link
        .wait(link.client.subscribe(OFFERS))
        .and_then(Result::ok);
    let offers =
        subscribed.ok_or_else(|| Error::failure(format!("cannot subscribe at {server}")))?;
    // A subscription can only be dropped inside its runtime.
    let _inside = link.runtime.enter();
    let mut offers = offers;
    let crew = Crew::start(Arc::clone(&link), name.clone(), threads, Arc::clone(log))?;
    log(&format!(
        "{name} waits for runs at {server}, with {threads} threads"
    ));
    let mut last_offered: HashMap<RunId, Instant> = HashMap::new();
    while !stop::is_requested() {
        link.complaints.check()?;
        for (run, _) in last_offered.extract_if(|_, last| last.elapsed() > GONE) {
            crew.leave(run);
        }
        let Ok(message) = link
            .runtime
            .block_on(tokio::time::timeout(2 * REST, offers.next()))
        else {
            continue;
        };
        let message = message.ok_or_else(|| {
            Error::failure(format!(
                "the server at {server} closed the connection for good"
            ))
        })?;
        if let Err(error) = crew.check() {
            log(&format!("left a run: {error}"));
        }
        let Some(offer) = wire::decode::<Offer>(&message.payload) else {
            continue;
        };
        let run = offer.run;
        if last_offered.insert(run, Instant::now()).is_some() {
            continue;
        }
        match engage(&link, &offer, equipment) {
            Some(Ok(engagement)) => {
                let clock = if engagement.clock_scale == 1.0 {
                    String::new()
                } else {
                    format!(", with clocks × {:.2}", engagement.clock_scale)
                };
                log(&format!("joined run {}{clock}", run.0));
                crew.tell(run, News::Joined);
                let (engines, weights) = (engagement.engines.clone(), engagement.weights.clone());
                crew.join(
                    run,
                    weights,
                    equipment.guard(&engines, playing(engagement, threads)),
                );
            }
            Some(Err(error)) => {
                log(&format!("turned away from run {}: {error}", run.0));
                crew.tell(
                    run,
                    News::Left {
                        reason: equipment.without_secrets(&error.to_string()),
                    },
                );
            }
            None => drop(last_offered.remove(&run)),
        }
        // No offers were read meanwhile, which does not mean that none came.
        last_offered
            .values_mut()
            .for_each(|last| *last = Instant::now());
    }
    // Gives the threads a moment to hand back their jobs.
    std::thread::sleep(4 * REST);
    Ok(())
}

/// The worker's terms for a run, or `None` if the run did not answer.
fn engage(link: &Link, offer: &Offer, equipment: &Equipment) -> Option<Result<Engagement>> {
    if offer.protocol != PROTOCOL {
        return Some(Err(Error::input(format!(
            "the run speaks protocol {}, and the worker {PROTOCOL}; use one version of highlander",
            offer.protocol
        ))));
    }
    let answer = link
        .wait(link.client.request(offer.run.requirements(), "".into()))?
        .ok()?;
    let requirements = wire::decode::<Vec<Requirements>>(&answer.payload)
        .ok_or_else(|| Error::input("the run's requirements are unreadable"));
    Some(requirements.and_then(|all| equipment.engage(&all)))
}

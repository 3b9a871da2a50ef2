//! Pairs played on other machines. JetStream queues the jobs and hands out again those whose
//! worker fell silent; the coordinator's own list of what is missing is the truth.

mod allowance;
mod audit;
mod batch_state;
mod complaints;
mod coordinator;
mod equipment;
mod link;
mod queue;
mod requirements;
mod serve;
mod simulated;
mod tls;
mod wire;
mod worker;

pub(crate) use coordinator::Coordinator;
pub(crate) use equipment::Equipment;
pub(crate) use serve::serve;
pub(crate) use simulated::Crowd;

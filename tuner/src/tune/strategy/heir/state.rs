//! The heir's saved state.

use serde::{Deserialize, Serialize};

use super::belief::{Evidence, Prior};
use super::carry::SHARE_COUNT;
use super::distance::DISTANCES;
use super::noise::NoiseEstimate;
use super::scouts::Reports;
use super::{Cycle, Heir, Temper};
use crate::base::error::Result;
use crate::base::stored;

#[derive(Serialize, Deserialize)]
#[serde(tag = "version")]
enum Stored {
    #[serde(rename = "heir-1")]
    V1(V1),
    /// The same, of the bold temper.
    #[serde(rename = "heir-2")]
    V2(V1),
}

#[derive(Serialize, Deserialize)]
struct V1 {
    parent: Vec<f64>,
    origin: Vec<f64>,
    /// For each weight, the sums xx, xq, qq, xy and qy.
    evidence: Vec<[f64; 5]>,
    mean_curvature: f64,
    curvature_precision: f64,
    distance: f64,
    trust: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    illusion: Option<f64>,
    mass: [f64; 2],
    has_room: bool,
    /// The scouts' support for each distance, and for each share of hints.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scouted: Option<([f64; DISTANCES], [f64; SHARE_COUNT])>,
    scatter: f64,
    scatter_count: f64,
    unit: f64,
    began: f64,
    results: f64,
    adopted_at: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inherited: Option<f64>,
    size: f64,
    progress: f64,
}

pub(super) fn save(heir: &Heir) -> serde_json::Value {
    let sums = |e: &Evidence| [e.xx, e.xq, e.qq, e.xy, e.qy];
    let version = match heir.temper {
        Temper::Wary => Stored::V1,
        Temper::Bold => Stored::V2,
    };
    stored::write(&version(V1 {
        parent: heir.parent.clone(),
        origin: heir.origin.clone(),
        evidence: heir.model.evidence.iter().map(sums).collect(),
        mean_curvature: heir.model.prior.mean_h,
        curvature_precision: heir.model.curvature_precision,
        distance: heir.model.prior.distance,
        trust: heir.model.prior.trust,
        illusion: Some(heir.model.prior.illusion).filter(|&steps| steps > 0.0),
        mass: heir.model.mass,
        has_room: heir.model.has_room,
        scouted: Some(heir.model.reports)
            .filter(|reports| *reports != Reports::default())
            .map(|reports| (reports.by_distance, reports.by_share)),
        scatter: heir.noise.scatter,
        scatter_count: heir.noise.count,
        unit: heir.noise.unit,
        began: heir.cycle.began,
        results: heir.cycle.results,
        adopted_at: heir.cycle.adopted_at,
        inherited: Some(heir.cycle.inherited).filter(|&results| results > 0.0),
        size: heir.cycle.size,
        progress: heir.progress,
    }))
}

pub(super) fn restore(heir: &mut Heir, state: serde_json::Value) -> Result<()> {
    let (temper, state) = match stored::read(state)? {
        Stored::V1(state) => (Temper::Wary, state),
        Stored::V2(state) => (Temper::Bold, state),
    };
    stored::check_values(&heir.space, &state.parent)?;
    stored::check_values(&heir.space, &state.origin)?;
    stored::check_count(&heir.space, state.evidence.len())?;
    if state.mean_curvature <= 0.0 || state.unit <= 0.0 || state.size < 0.0 {
        return Err(stored::damaged("a scale in it is not positive"));
    }
    let evidence = |[xx, xq, qq, xy, qy]: [f64; 5]| Evidence { xx, xq, qq, xy, qy };
    heir.temper = temper;
    heir.parent = state.parent;
    heir.origin = state.origin;
    heir.model.evidence = state.evidence.into_iter().map(evidence).collect();
    heir.model.prior = Prior {
        mean_h: state.mean_curvature,
        distance: state.distance,
        trust: state.trust,
        illusion: state.illusion.unwrap_or_default(),
    };
    (heir.model.mass, heir.model.has_room) = (state.mass, state.has_room);
    let (by_distance, by_share) = state.scouted.unwrap_or_default();
    heir.model.reports = Reports {
        by_distance,
        by_share,
    };
    heir.model.curvature_precision = state.curvature_precision;
    heir.noise = NoiseEstimate {
        scatter: state.scatter,
        count: state.scatter_count,
        unit: state.unit,
    };
    heir.cycle = Cycle {
        began: state.began,
        results: state.results,
        adopted_at: state.adopted_at,
        inherited: state.inherited.unwrap_or_default(),
        size: state.size,
    };
    heir.progress = state.progress;
    heir.believe();
    Ok(())
}

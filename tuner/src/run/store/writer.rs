//! What a run writes to its folder, and in which order.

use highlander_engine::weight_file;

use super::checkpoint::{self, Checkpoint};
use super::contents::{CONFIG_FILE, RESIDUAL_FILE, RESULT_FILE};
use super::evaluations::EvaluationFile;
use super::journal::Journal;
use super::stock::PositionRange;
use super::summary::Summary;
use super::{CANDIDATE_FILE, Fingerprints, Folder, SavedRun, stock};
use crate::base::error::Result;
use crate::base::ledger::Entry;
use crate::chess::arena::GameFile;
use crate::plan::Plan;
use crate::plan::config::weights::BEST_FILE;
use crate::run::{RunView, Shared, State};
use crate::system::{Receipts, disk, lock};
use crate::texel::{Row, Sample, Stock};

const CONFIG_HEADER: &str = "# Every setting of this run. `highlander tune` repeats it from this file; `resume` does not read it.\n";

pub(crate) struct RunWriter {
    pub folder: Folder,
    pub fingerprints: Fingerprints,
    pub games: Option<GameFile>,
    evaluations: EvaluationFile,
    receipts: Receipts,
    /// The games or evaluations that the newest checkpoint holds.
    pub saved_count: u64,
    start_name: String,
    journal: Journal,
    /// The positions and the slopes that the folder has.
    positions: PositionRange,
    slopes: PositionRange,
}

impl RunWriter {
    pub fn new(folder: Folder, fingerprints: Fingerprints, start_name: String) -> Self {
        let (journal, positions, slopes) = Default::default();
        Self {
            folder,
            fingerprints,
            games: None,
            evaluations: EvaluationFile::default(),
            receipts: Receipts::default(),
            saved_count: 0,
            start_name,
            journal,
            positions,
            slopes,
        }
    }

    /// Goes on with `saved` in `folder`, which is its own or a new one to branch into. Gives the
    /// fitted child's stock too, and adds to the warnings of `saved`.
    pub fn resume(
        saved: &mut SavedRun,
        folder: Folder,
        fingerprints: Fingerprints,
    ) -> Result<(Self, Stock)> {
        let is_branch = saved.path != folder.path();
        let mut writer = Self::new(folder, fingerprints, saved.checkpoint.start_name.clone());
        if !is_branch {
            let edits = saved.set_edits_aside()?;
            saved.warnings.extend(edits);
            (writer.positions, writer.slopes) =
                (saved.checkpoint.positions, saved.checkpoint.slopes);
        }
        let (beside, warnings) = (saved.path.join(checkpoint::FOLDER), &mut saved.warnings);
        let stock = Stock {
            positions: stock::load(saved.checkpoint.positions, &beside, warnings),
            rows: stock::load(saved.checkpoint.slopes, &beside, warnings),
        };
        let length = saved.checkpoint.journal_bytes;
        writer.journal = Journal::resume(&saved.path, length, is_branch, warnings)?;
        Ok((writer, stock))
    }

    /// Goes on with the evaluations of `saved`, and gives the rows that still hold.
    pub fn resume_evaluations(&mut self, saved: &mut SavedRun) -> Result<String> {
        let has_changed = saved.checkpoint.fingerprints.function != self.fingerprints.function;
        let news = [saved.path != self.folder.path(), has_changed];
        let (evaluations, rows) = EvaluationFile::resume(
            &saved.path,
            saved.checkpoint.evaluations,
            news,
            &mut saved.warnings,
        )?;
        self.evaluations = evaluations;
        Ok(rows)
    }

    /// Has `receipts` kept beside the checkpoints.
    pub fn keep(&mut self, receipts: &Receipts) {
        let path = self
            .folder
            .path()
            .join(checkpoint::FOLDER)
            .join("receipts.jsonl");
        receipts.keep_in(path, serde_json::json!(self.fingerprints));
        self.receipts = receipts.clone();
    }

    /// Takes what a step has brought, for the next checkpoint. Gives the accounts of its faults.
    pub(in crate::run) fn end_step(
        &mut self,
        entries: &[Entry],
        shared: &Shared,
        generation: u64,
    ) -> Result<Vec<String>> {
        self.receipts.end_step();
        entries.iter().try_for_each(|one| self.journal.add(one))?;
        if let Some(file) = &mut self.games {
            (shared.kept.take().iter()).try_for_each(|(job, pair)| file.add(job, pair))?;
        }
        if let Some(mut record) = shared.record.as_deref().map(lock) {
            self.evaluations.add(&record.header(), &record.take_rows());
        }
        (shared.residuals.take().iter())
            .try_for_each(|text| self.folder.update(RESIDUAL_FILE, text))?;
        let faults = shared.accounts.take();
        self.folder.log_faults(generation, &faults).map(|()| faults)
    }

    /// Writes what the checkpoint refers to, then the checkpoint, then the files that follow from it.
    pub(in crate::run) fn save(
        &mut self,
        plan: &Plan,
        state: State,
        shared: &Shared,
    ) -> Result<()> {
        let path = self.folder.path();
        (plan.config().engine.iter()).try_for_each(|one| one.keep_source(path))?;
        let (journal_bytes, beside) = (self.journal.save(path)?, path.join(checkpoint::FOLDER));
        if let Some(stock) = shared.stock.as_deref().map(lock) {
            self.positions = stock::save(&stock.positions, self.positions, &beside)?;
            self.slopes = stock::save(&stock.rows, self.slopes, &beside)?;
        }
        // Only a run with files that could be moved with it needs to know where it was.
        let (book, pgn) = (&plan.config().play.book, &plan.config().pgn);
        let has_files = !plan.task.is_embedded() || book.is_some() || pgn.is_some();
        let home = disk::real_path(path).ok().filter(|_| has_files);
        let checkpoint = Checkpoint {
            config: plan.config().to_toml()?,
            start_name: self.start_name.clone(),
            home: home.and_then(|home| home.into_os_string().into_string().ok()),
            fingerprints: self.fingerprints,
            journal_bytes,
            pgn: self.games.as_ref().map(GameFile::mark).transpose()?,
            positions: self.positions,
            slopes: self.slopes,
            evaluations: self.evaluations.save(path)?,
            state,
        };
        checkpoint.write(path)?;
        self.saved_count = checkpoint.state.ledger().spent.count;
        self.receipts.settle(
            checkpoint.state.ledger().finished
                && checkpoint
                    .state
                    .course()
                    .is_none_or(|course| course.open_proof.is_none()),
        );
        stock::prune::<Sample>(self.positions, &beside);
        stock::prune::<Row>(self.slopes, &beside);

        let state = &checkpoint.state;
        let weights = |values: &[f64]| weight_file::write(plan.weights(values));
        let summary = serde_json::json!(Summary::new(path, plan, state));
        let files = [
            (CONFIG_FILE, CONFIG_HEADER.to_owned() + &checkpoint.config),
            (BEST_FILE, weights(&state.ledger().best)),
            (CANDIDATE_FILE, weights(state.champion())),
            (RESULT_FILE, format!("{summary:#}\n")),
        ];
        let has_values = !RunView { plan, state }.has_no_values();
        let mut files = (files.iter())
            .filter(|file| has_values || ![BEST_FILE, CANDIDATE_FILE].contains(&file.0));
        files.try_for_each(|(name, text)| self.folder.update(name, text))
    }
}

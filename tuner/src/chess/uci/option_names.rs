//! What an option's name says about its purpose. UCI has no other way to tell a setting from a weight.

/// Whole names, in lower case and without spaces, of options that no pattern picks for tuning.
const HOUSEKEEPING: &str = "hash pawnhash evalhash evalcache multipv skilllevel skill strength elo \
    moveoverhead overhead nodestime searchtime searchdepth randomness seed randomseed \
    minimumsplitdepth cores cpus verbosity minimumthinkingtime";
/// Parts of such names.
const HOUSEKEEPING_PARTS: &str = "thread syzygy nalimov gaviota bitbase tablebase cachesize \
    hashsize hashtable debug ponder";

/// Words, or runs of words, that mark a choice of the engine's user and not of its author.
const PREFERENCES: &str = "contempt drawscore drawvalue book overhead lag latency \
    movetime thinktime thinkingtime mintime minimumtime maxtime maximumtime timebuffer timemargin \
    timelimit emergency slowmover delay skill elo handicap limitstrength variety random randomize \
    randomness noise seed nps nodelimit nodeslimit maxnodes probedepth probelimit tb egtb egbb \
    multipv memory mb cache workers cores cpus numa gpu batchsize port loglevel logging verbose \
    verbosity resign analysis learning";
/// Whole names of such choices, whose words also occur in the names of weights.
const PREFERENCE_NAMES: &str = "level depth nodes maxdepth depthlimit time";

const TIME_WORDS: &str = "time tm timeman clock overhead mover increment inc movestogo mtg stability \
    softlimit hardlimit softbound hardbound";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "")
}

/// In lower case, split at every sign, digit and change of case: `NodeTMBase` is node, tm, base.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|other| other.is_lowercase());
        if !letter.is_alphabetic()
            || (letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)))
        {
            text.push(' ');
        }
        text.extend(
            letter
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
    }
    text.split_whitespace().map(str::to_owned).collect()
}

/// Whether up to three words in a row spell one of `list`.
pub(crate) fn mentions(words: &[String], list: &str) -> bool {
    (1..=3).any(|length| {
        words
            .windows(length)
            .any(|run| is_among(list, &run.concat()))
    })
}

/// Whether it is Hash, Threads, MultiPV or the like, which no pattern ever picks for tuning.
pub(crate) fn is_housekeeping(name: &str) -> bool {
    let plain = plain(name);
    name.to_lowercase().starts_with("uci_")
        || plain.starts_with("book")
        || is_among(HOUSEKEEPING, &plain)
        || HOUSEKEEPING_PARTS
            .split(' ')
            .any(|part| plain.contains(part))
}

/// Whether it is Contempt, a book's depth or the like, which is tuned only when asked for.
pub(crate) fn is_preference(name: &str) -> bool {
    let words = words(name);
    mentions(&words, PREFERENCES)
        || is_among(PREFERENCE_NAMES, &plain(name))
        || words.last().is_some_and(|last| last == "hash")
}

/// Whether it may decide how the clock is spent, which no search under another limit shows.
pub(crate) fn manages_time(name: &str) -> bool {
    mentions(&words(name), TIME_WORDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn housekeeping_is_told_from_weights() {
        for name in
            "Hash,Number of Threads,MultiPV,Move Overhead,UCI_Elo,SyzygyProbeDepth".split(',')
        {
            assert!(is_housekeeping(name), "{name}");
        }
        for name in ["RookBonus", "HashMoveBonus", "Threat Depth", "Development"] {
            assert!(!is_housekeeping(name), "{name}");
        }
    }

    #[test]
    fn preferences_are_told_from_weights_by_whole_words() {
        let preferences = "NoobBookLimit,Contempt,ContemptDrawPenalty,MoveOverheadMs,Minimum Move Time,\
            Slow Mover,draw_score,TBProbeDepth,QHash,Hash (MB),Max Depth,NETWORK_LAG";
        for name in preferences.split(',') {
            assert!(is_preference(name), "{name}");
        }
        let weights = "HashMoveBonus,Development,FlagBonus,Supported,RazorMaxDepth,Probe1,\
            KingAttackStrength,Tempo,LmrLogScale,TimeFactor";
        for name in weights.split(',') {
            assert!(!is_preference(name), "{name}");
        }
    }

    #[test]
    fn time_management_is_told_by_whole_words() {
        for name in ["NodeTMBase", "tm_soft", "Slow Mover", "OptTimeScale"] {
            assert!(manages_time(name), "{name}");
        }
        assert!(!manages_time("Lead") && !manages_time("PinchBonus"));
    }
}

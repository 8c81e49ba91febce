//! Which places of a file are compiled together, whatever its `#if` symbols are.

use super::{Branches, MAX_CHAIN, MAX_SEARCH, Outcome, all, not};
use crate::{SourceFile, TriviaKind};

/// Places are offsets in the user's text.
pub struct Builds<'a>(Branches<'a>);

impl<'a> Builds<'a> {
    pub fn of(source: &'a SourceFile) -> Self {
        let directives = source.trivia().into_iter().filter(|t| t.kind == TriviaKind::Directive);
        let spans = directives.map(|directive| directive.span);
        let spans: Vec<_> = spans.filter(|span| span.of(source.text()).starts_with('#')).collect();
        Self(Branches::read(source.text(), &spans))
    }

    /// The innermost `#if` branch around a place.
    pub fn branch_at(&self, place: u32) -> Option<usize> {
        let branches = &self.0.branches;
        let last = branches.partition_point(|branch| branch.text.start <= place).checked_sub(1);
        std::iter::successors(last, |&branch| branches[branch].parent)
            .find(|&branch| place < branches[branch].text.end)
    }

    /// Whether each build that compiles `place` has a switch that is on: it compiles the switch's first place and
    /// none of its others. False if that takes too long to tell.
    pub fn always_switch_on(&self, place: u32, switches: &[(u32, &[u32])]) -> bool {
        let branch = |place| self.branch_at(place);
        let is_on = |symbols: &[Option<bool>], &(on, off): &(u32, &[u32])| {
            let off = off.iter().map(|&off| not(self.compiles(branch(off), symbols)));
            all([self.compiles(branch(on), symbols)].into_iter().chain(off))
        };
        let is_counterexample = |symbols: &[Option<bool>]| {
            let off = switches.iter().map(|switch| not(is_on(symbols, switch)));
            all([self.compiles(branch(place), symbols)].into_iter().chain(off))
        };
        let places = switches.iter().flat_map(|(on, off)| off.iter().chain([on])).chain([&place]);
        places.filter_map(|&place| branch(place)).all(|b| self.0.branches[b].chain <= MAX_CHAIN)
            && never(&is_counterexample, &mut vec![None; self.0.symbols.len()], &mut { MAX_SEARCH })
    }

    fn compiles(&self, branch: Option<usize>, symbols: &[Option<bool>]) -> Outcome {
        branch.map_or(Ok(true), |branch| self.0.is_active(branch, symbols))
    }
}

/// Whether `test` fails however the open symbols are decided.
fn never(
    test: &impl Fn(&[Option<bool>]) -> Outcome,
    symbols: &mut [Option<bool>],
    steps: &mut u32,
) -> bool {
    let symbol = match test(symbols) {
        Ok(holds) => return !holds,
        Err(_) if *steps == 0 => return false,
        Err(symbol) => symbol,
    };
    *steps -= 1;
    let fails = [false, true].into_iter().all(|value| {
        symbols[symbol] = Some(value);
        never(test, symbols, steps)
    });
    symbols[symbol] = None;
    fails
}

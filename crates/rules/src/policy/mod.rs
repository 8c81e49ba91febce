//! Decides how seriously a hazard is taken. Nothing else in the rules excuses one.
//!
//! Each exemption is a general idea with a name. `docs/exemptions.md` has an example of each, and how
//! much it removes from public code.

mod cosmetic;
mod disposal;
mod races;
mod sharing;
mod waits;

use caplint_flow::Confidence;

use crate::Rule::{self, *};
use crate::Weight;
use crate::hazard::{Hazard, Subject};

#[derive(Debug)]
pub struct Exemption {
    pub name: &'static str,
    /// A sentence about the code that it applies to.
    pub reason: &'static str,
    rules: &'static [Rule],
    outcome: Outcome,
    test: Test,
}

impl PartialEq for Exemption {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Exemption {}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Silent,
    AtMost(Confidence),
    Cosmetic,
}

#[derive(Debug)]
enum Test {
    /// It needs no path, so the search can be spared.
    Closure(fn(Subject) -> bool),
    Path(fn(Subject, &Hazard) -> bool),
}

const POSSIBLE: Outcome = Outcome::AtMost(Confidence::Possible);
const WRITES: &[Rule] = &[LoopCapture, ModifiedCapture];

macro_rules! exemptions {
    ($($name:literal, $rules:expr, $outcome:expr, $test:expr, $reason:literal;)*) => {{
        use {Outcome::*, Test::*};
        &[$(Exemption { name: $name, reason: $reason, rules: $rules, outcome: $outcome, test: $test },)*]
    }};
}

pub const EXEMPTIONS: &[Exemption] = exemptions! {
    "shared-state", WRITES, Silent, Closure(sharing::is_updated_by_closures),
        "closures update the variable themselves, so sharing it is the point";
    "watched-state", WRITES, Silent, Path(sharing::is_watched),
        "the closure is meant to follow the variable: it polls a flag, or asks what has been chosen";
    "late-initialisation", WRITES, Silent, Path(sharing::is_initialised_late),
        "the variable has no value when the closure is made, so the write is the one that it wants";
    "called-by-name", WRITES, Silent, Path(sharing::is_called_by_name),
        "the method calls the closure by its name, and expects it to see the latest value";
    "callback", &[ModifiedCapture], Silent, Path(sharing::is_standing_callback),
        "a callback or a query that is used again and again is meant to see the latest value";
    "final-value", &[LoopCapture], AtMost(Confidence::Likely), Closure(sharing::is_accumulator),
        "the loop builds the variable up, so the closure may be meant to see its final value";

    "harmless-use", &[DisposedCapture], Silent, Closure(disposal::is_harmless_use),
        "the closure does nothing that fails on a disposed object";
    "expected-use", &[DisposedCapture], Silent, Path(disposal::is_expected),
        "the code expects the object to be disposed under the closure";
    "failure-path", &[DisposedCapture], Silent, Path(disposal::is_after_failure),
        "only an exception or a timeout gets to the disposal while the closure is running";
    "spent-callback", &[DisposedCapture], POSSIBLE, Path(disposal::is_spent),
        "the callback has had its turn, or nothing shows that its holder outlives the object";

    "given-time", &[ModifiedCapture, DisposedCapture], POSSIBLE, Path(waits::is_given_time),
        "the closure uses the variable as soon as it starts, and the method lets time pass first";
    "awaited-reply", &[LoopCapture], POSSIBLE, Path(waits::is_lost_and_awaited),
        "the closure's trail is lost, and the loop blocks or expects a result before it goes on";
    "stopped-first", &[DisposedCapture], POSSIBLE, Path(|_, hazard| hazard.is_pending && hazard.before.has_stopped),
        "the method tells the object to stop before it disposes it, which may end the closure's work";
    "opaque-call", &[LoopCapture, ModifiedCapture, DisposedCapture], POSSIBLE, Path(waits::follows_opaque_call),
        "this is a test, and a call before the change may be its way of waiting";
    "asserted", &[LazyWrite], Silent, Path(waits::is_asserted),
        "an assertion checks when the query runs";

    "any-winner", &[RacyCapture], Silent, Closure(races::any_winner_will_do),
        "whichever closure writes last, the result is as good";
    "own-slot", &[RacyCapture], Silent, Closure(races::writes_own_slot),
        "each closure sets an element of a list that already has its length";

    "program-end", &[DisposedCapture], Cosmetic, Path(cosmetic::ends_with_program),
        "the object is disposed only as the program ends";
    "only-reported", &[RacyCapture], Cosmetic, Closure(cosmetic::is_only_reported),
        "the value only goes into a log or a progress report";
};

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub confidence: Confidence,
    pub weight: Weight,
    /// The one that has changed it most.
    pub exemption: Option<&'static Exemption>,
}

impl Verdict {
    pub fn plain(confidence: Confidence) -> Self {
        let confidence =
            if confidence == Confidence::Untraced { Confidence::Possible } else { confidence };
        Self { confidence, weight: Weight::Warning, exemption: None }
    }

    pub fn is_warning(&self) -> bool {
        self.weight == Weight::Warning && self.confidence >= Confidence::Likely
    }

    pub fn outranks(&self, other: &Verdict) -> bool {
        let rank = |verdict: &Verdict| {
            let is_shown = verdict.confidence >= Confidence::Likely;
            (verdict.weight != Weight::Exempt, is_shown, verdict.weight, verdict.confidence)
        };
        rank(self) > rank(other)
    }
}

fn of_rule(rule: Rule) -> impl Iterator<Item = &'static Exemption> {
    EXEMPTIONS.iter().filter(move |exemption| exemption.rules.contains(&rule))
}

/// Whether every hazard of the closure is exempt, whatever its path.
pub(crate) fn exempts(subject: Subject) -> bool {
    of_rule(subject.rule).any(|exemption| {
        exemption.outcome == Outcome::Silent
            && matches!(exemption.test, Test::Closure(test) if test(subject))
    })
}

pub(crate) fn judge(subject: Subject, hazard: &Hazard) -> Verdict {
    // A `for` counter is never shared on purpose, so there it is the finish that needs evidence.
    let mut verdict = Verdict::plain(match hazard.cause.why.confidence {
        Confidence::Untraced if subject.is_counter() => Confidence::Likely,
        confidence => confidence,
    });
    for exemption in of_rule(subject.rule) {
        let changed = match exemption.outcome {
            Outcome::Silent => Verdict { weight: Weight::Exempt, ..verdict },
            Outcome::Cosmetic => {
                Verdict { weight: verdict.weight.min(Weight::Cosmetic), ..verdict }
            }
            Outcome::AtMost(most) => {
                Verdict { confidence: verdict.confidence.min(most), ..verdict }
            }
        };
        let applies = || match exemption.test {
            Test::Closure(test) => test(subject),
            Test::Path(test) => test(subject, hazard),
        };
        if verdict.weight != Weight::Exempt && verdict.outranks(&changed) && applies() {
            verdict = Verdict { exemption: Some(exemption), ..changed };
        }
    }
    verdict
}

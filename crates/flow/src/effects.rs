//! What a callee does with a holder that it is given, and how sure that is.

use std::sync::Arc;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::{Operation, Path, Reach, Shape, Site, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Confidence {
    /// The analysis cannot tell: a callee is unknown, or a wait may or may not cover the closure.
    Possible,
    /// The closure was seen to be stored, and then its trail was lost. No finding has this
    /// confidence: it becomes one of its neighbours.
    Untraced,
    /// It depends on an unknown callee, whose name or use suggests it.
    Likely,
    Certain,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Possible | Self::Untraced => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

/// Why the analysis cannot tell what becomes of a closure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    UnknownCallee,
    /// The object that holds it goes more calls deep than is followed.
    TooDeep,
    /// It is put inside an object that a call returned, and that others may refer to.
    UnknownOwner,
    /// A wait may or may not be for it.
    Wait,
}

/// What a flow graph needs to know about the code that it calls.
pub trait Callees {
    /// What the call at `site` does with a value of this shape in this role.
    fn effects(&self, site: Site, role: Role, shape: Shape) -> Effects;
    /// What running a nested function does with a value of this shape in a slot that it captures.
    fn captured(&self, function: u32, slot: Slot, shape: Shape) -> Effects;
    /// What the getter of the property that is read at `site` does with its object, if it has code.
    fn getter(&self, site: Site, shape: Shape) -> Option<Effects>;
    /// What the code of the `set` or `add` accessor that is called at `site` does with its value.
    fn setter(&self, site: Site, shape: Shape) -> Effects;
    /// What the call at `site` does to objects.
    fn operations(&self, site: Site, reach: Reach) -> Vec<Operation>;
    /// What running a nested function does to the objects that it captures.
    fn nested_operations(&self, _function: u32) -> Vec<Operation> {
        Vec::new()
    }
    /// Whether reading the property at `site` waits for its object, as a task's `Result` does.
    fn blocks(&self, _site: Site) -> bool {
        false
    }
    /// Whether the callee's code, or the table, tells all that it does.
    fn is_known(&self, _site: Site) -> bool {
        false
    }
    /// Whether a lock lets in one thread only, as `new SemaphoreSlim(4)` does not.
    fn is_exclusive(&self, _lock: &Path) -> bool {
        true
    }
    /// Whether the call returns an object that nothing else refers to.
    fn returns_fresh(&self, site: Site) -> bool;
    /// What else holds a closure that is put deep inside that object.
    fn owners(&self, _site: Site, shape: Shape) -> Effects {
        [Effect::lost(shape, Doubt::UnknownOwner)].into_iter().collect()
    }
    /// How sure it is that the event subscribed to at `site` is raised even when nothing refers to
    /// its object, as a timer's or a window's is.
    fn is_self_raising(&self, site: Site) -> Option<Confidence>;
    /// Whether the member that is named at `site` with no object before it is not one of `this`.
    fn is_static(&self, site: Site) -> bool;
    /// A few words that name the site in a message, such as `actions.Add`.
    fn describe(&self, site: Site) -> CompactString;
    /// Counts one step of a search. Once this is false, the searches end early, and mean nothing.
    fn may_step(&self) -> bool {
        true
    }
    /// Holders less sure than this are not followed.
    fn threshold(&self) -> Confidence;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Receiver,
    Argument(u32),
}

impl Role {
    pub fn argument(self) -> Option<u32> {
        if let Self::Argument(index) = self { Some(index) } else { None }
    }
}

pub type Effects = SmallVec<[Effect; 2]>;

#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    /// The closure may run before the call returns.
    Runs(Manner),
    /// The closure is running, or is queued to, when the call returns.
    Starts,
    /// Whenever the closure runs, it runs on several threads at once.
    Races,
    /// Whenever the closure runs, it runs beside the other closures given to the call.
    RacesWithSiblings,
    /// The call makes one holder for each element of a sequence.
    Repeats,
    /// The call waits until the closure has finished.
    Finishes,
    /// The call waits for something, which may be the closure.
    MayFinish,
    /// Whatever kept the closure lets go of it.
    Releases,
    /// The value no longer holds the closure.
    Empties,
    Result(Shape),
    /// The object in that place now holds the closure.
    Stored(Place, Shape),
    /// The variable in that place is given a value that holds the closure.
    Assigned(Place, Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// Under a lock.
    Guarded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    World,
    Role(Role),
    /// A slot that a nested function shares with the function around it.
    Captured(Slot),
}

/// The way in which a closure is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hold {
    /// It is handed on unchanged, and the earlier reason stands.
    Passed,
    Deferred,
    Stored,
    Subscribed,
    /// It waits in a queue, to run once.
    Queued,
    /// It runs on a thread of its own or of the pool.
    Threaded,
    /// It is the rest of an async function, or waits for one.
    Suspended,
}

#[derive(Clone, Debug)]
pub struct Why {
    pub confidence: Confidence,
    pub hold: Hold,
    pub doubt: Option<Doubt>,
    /// The calls inside the callee that lead to the effect, outermost first.
    pub trail: Option<Arc<[CompactString]>>,
}

/// Why a closure is held, and the site in the current function that is to blame.
#[derive(Clone, Debug)]
pub struct Cause {
    pub site: Site,
    pub why: Why,
    /// Where the doubt arose, if there is one.
    pub lost_at: Site,
}

impl Why {
    pub fn certain(hold: Hold) -> Self {
        Self { confidence: Confidence::Certain, hold, doubt: None, trail: None }
    }
}

impl EffectKind {
    pub fn because(self, hold: Hold) -> Effect {
        Effect { kind: self, why: Why::certain(hold) }
    }
}

impl From<EffectKind> for Effect {
    fn from(kind: EffectKind) -> Self {
        kind.because(Hold::Passed)
    }
}

impl Effect {
    pub fn at_most(mut self, confidence: Confidence) -> Self {
        self.why.confidence = self.why.confidence.min(confidence);
        self
    }

    /// The holder may be kept anywhere from here on.
    pub fn lost(shape: Shape, doubt: Doubt) -> Self {
        let confidence =
            if shape.is_object() { Confidence::Untraced } else { Confidence::Possible };
        // What has put it into an object is still the reason why it is held.
        let hold = if shape.is_object() { Hold::Passed } else { Hold::Stored };
        let why = Why { confidence, hold, doubt: Some(doubt), trail: None };
        Self { kind: EffectKind::Stored(Place::World, shape), why }
    }

    /// Names anew the place where the closure is put, if it is put anywhere.
    pub fn move_store(&mut self, to: impl Fn(Place) -> Place) {
        if let EffectKind::Stored(place, _) | EffectKind::Assigned(place, _) = &mut self.kind {
            *place = to(*place);
        }
    }

    /// Adds the effect to a list, where of two of a kind the surer stays.
    pub fn add_to(self, effects: &mut Effects) {
        match effects.iter_mut().find(|known| known.kind == self.kind) {
            Some(known) if known.why.confidence < self.why.confidence => *known = self,
            Some(_) => {}
            None => effects.push(self),
        }
    }
}

impl Cause {
    pub fn at(site: Site, why: Why) -> Self {
        Self { site, why, lost_at: site }
    }

    /// The cause after a further step at `site`.
    pub(crate) fn then(&self, site: Site, why: &Why) -> Cause {
        let mut next = match why.hold {
            Hold::Passed => self.clone(),
            _ => Cause::at(site, why.clone()),
        };
        (next.why.confidence, next.why.doubt, next.lost_at) =
            match why.confidence < self.why.confidence {
                // That it was stored at all is only a guess.
                true if (why.confidence, self.why.confidence)
                    == (Confidence::Untraced, Confidence::Likely) =>
                {
                    (Confidence::Possible, why.doubt, site)
                }
                true => (why.confidence, why.doubt, site),
                false => (self.why.confidence, self.why.doubt, self.lost_at),
            };
        next
    }

    /// The same cause, if no surer than `confidence` for this reason.
    pub(crate) fn doubted(&self, site: Site, confidence: Confidence, doubt: Doubt) -> Cause {
        self.then(site, &Why { confidence, doubt: Some(doubt), ..Why::certain(Hold::Passed) })
    }
}

//! Why a copy may not be what the author meant. Each is the failure of one condition of safety.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Risk {
    NoLoop,
    UsedOutside,
    NoCounter,
    CarriesOver,
    WrittenAfter,
    MayChange,
    Conditional,
    OneClosure,
    RunByLoop,
    Watched,
    BesideFreshVariable,
    BesideUnsafeCopy,
    MayBeText,
    MayBeType,
    NameMatters,
}

impl Risk {
    pub fn describe(self, name: &str) -> String {
        match self {
            Self::NoLoop => format!("the closure may be meant to see the later value of `{name}`"),
            Self::UsedOutside => format!(
                "`{name}` is also used outside the loop, so the closure may want its final value"
            ),
            Self::NoCounter => format!(
                "`{name}` is no plain counter, which only the loop's header steps and tests, so the closure may want a later value"
            ),
            Self::CarriesOver => format!(
                "`{name}` can carry a value from one iteration to the next, so the closure may want its final value"
            ),
            Self::WrittenAfter => format!(
                "`{name}` is written again in the same iteration, and the closure may be meant to see that"
            ),
            Self::MayChange => format!(
                "`{name}` may be changed in place, as a struct or through a reference, and a copy would not follow"
            ),
            Self::Conditional => format!("what the loop does with `{name}` can depend on an `#if`"),
            Self::OneClosure => {
                format!("the loop may keep just one closure, which is meant to follow `{name}`")
            }
            Self::RunByLoop => format!(
                "a later iteration runs the closure, which may be meant to see that iteration's `{name}`"
            ),
            Self::Watched => {
                format!("the closure may be testing `{name}` to learn how far the loop has got")
            }
            Self::BesideFreshVariable => format!(
                "the closure also reads a variable of its own iteration, so `{name}` may be shared on purpose"
            ),
            Self::BesideUnsafeCopy => format!(
                "the closure shares another variable that has no safe repair, and `{name}` may have to stay in step with it"
            ),
            Self::MayBeText => {
                format!("`{name}` stands in an attribute with no `@`, where it may be text")
            }
            Self::MayBeType => format!("`{name}` may also stand for a type of the same name"),
            Self::NameMatters => format!("the program can see the name `{name}`, which changes"),
        }
    }
}

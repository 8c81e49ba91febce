//! The list of rules.

macro_rules! rules {
    ($($rule:ident $id:literal $name:literal $default:literal $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $(#[doc = $summary] $rule,)*
        }

        impl Rule {
            pub const ALL: [Rule; [$($id),*].len()] = [$(Rule::$rule),*];

            pub fn id(self) -> &'static str {
                match self { $(Rule::$rule => $id,)* }
            }

            pub fn name(self) -> &'static str {
                match self { $(Rule::$rule => $name,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Rule::$rule => $summary,)* }
            }

            /// The rule's page of the manual, in Markdown.
            pub fn page(self) -> &'static str {
                match self { $(Rule::$rule => include_str!(concat!("../pages/", $id, ".md")),)* }
            }

            pub fn on_by_default(self) -> bool {
                match self { $(Rule::$rule => $default,)* }
            }
        }
    };
}

rules! {
    UncheckedCode "CAP000" "unchecked-code" true "Code that could hold a finding was not checked",
    LoopCapture "CAP001" "loop-capture" true "A closure made in a loop can run after the loop has overwritten a variable that it reads",
    ModifiedCapture "CAP002" "modified-capture" true "A variable is overwritten while a closure has yet to read it",
    DisposedCapture "CAP003" "disposed-capture" true "A closure can run after an object that it uses is disposed",
    RacyCapture "CAP004" "racy-capture" true "Closures that run at the same time change a captured variable with no lock",
    LambdaUnsubscribe "CAP005" "lambda-unsubscribe" true "Unsubscribing a new anonymous function removes nothing",
    LazyWrite "CAP006" "lazy-write" true "A deferred query writes a variable, and runs too late, never or twice",
    ImplicitCapture "CAP101" "implicit-capture" false "A closure that is kept holds alive a variable that it never uses",
    ClosureAllocation "CAP102" "closure-allocation" false "A closure class is allocated where the author would not expect it",
}

impl Rule {
    /// By its id or its name, in any case.
    pub fn find(id_or_name: &str) -> Option<Rule> {
        let is_it = |rule: &Rule| {
            [rule.id(), rule.name()].iter().any(|own| own.eq_ignore_ascii_case(id_or_name))
        };
        Self::ALL.into_iter().find(is_it)
    }
}

//! Runs the rules over the members of a file.

use std::collections::BTreeSet;

use caplint_analysis::{Analysis, Bodies, Session};
use caplint_flow::{Confidence, Table};
use caplint_semantic::{FileId, Project};
use caplint_syntax::SourceFile;
use caplint_syntax::outline::{Interest, Member};

use crate::context::Context;
use crate::rules::unchecked_code::Unchecked;
use crate::{FileReport, Finding, Rule, Weight, razor, rules};

/// The stack that a thread needs to check the deepest code that is accepted.
pub const STACK_SIZE: usize = 256 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    pub rules: BTreeSet<Rule>,
    /// Also report what is only possible.
    pub pedantic: bool,
    /// Also list the hazards that an exemption makes silent.
    pub exempt: bool,
    /// Also list what is exempt or only possible, without letting that change the other findings.
    pub explain: bool,
    /// All iterations of a `foreach` share one variable, as before C# 5.
    pub legacy_foreach: bool,
    /// Parse only the members that the skim picks. Turning it off changes nothing but the speed.
    pub skim: bool,
    /// The team's own summaries.
    pub table: Table,
}

impl Default for Options {
    fn default() -> Self {
        let rules = Rule::ALL.into_iter().filter(|rule| rule.on_by_default()).collect();
        Self {
            rules,
            pedantic: false,
            exempt: false,
            explain: false,
            legacy_foreach: false,
            skim: true,
            table: Table::default(),
        }
    }
}

impl Options {
    /// Whether checking the file can involve the other files of its project.
    pub fn needs_project(&self, file: &SourceFile) -> bool {
        file.outline().members.iter().any(|member| self.selects(member))
    }

    /// Whether a hazard is reported, and not just listed for [`Options::explain`].
    pub fn reports(&self, weight: Weight, confidence: Confidence) -> bool {
        (weight != Weight::Exempt || self.exempt)
            && (confidence > Confidence::Possible || self.pedantic)
    }

    fn selects(&self, member: &Member) -> bool {
        let has_opt_in = || self.rules.iter().any(|rule| !rule.on_by_default());
        !self.skim || may_hold_finding(member) || member.interest > Interest::None && has_opt_in()
    }
}

/// Whether a rule that is on by default can find anything in the member.
pub(crate) fn may_hold_finding(member: &Member) -> bool {
    Table::bundled().unsubscribers().any(|method| member.may_hand_closure_to(method))
}

pub struct Checker<'a> {
    bodies: Bodies<'a>,
    options: &'a Options,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project, options: &'a Options) -> Self {
        Self { bodies: Bodies::new(project, options.legacy_foreach), options }
    }

    pub fn check_file(&self, file: FileId) -> FileReport {
        self.check_members(file, |_| true)
    }

    pub fn check_members(&self, file: FileId, is_wanted: impl Fn(&Member) -> bool) -> FileReport {
        let project = self.bodies.project;
        let threshold = if self.options.pedantic || self.options.explain {
            Confidence::Possible
        } else {
            Confidence::Untraced
        };
        let session = Session::new(&self.bodies, &self.options.table, threshold);
        let mut report = FileReport::default();
        let mut unchecked = Unchecked::in_file(project, file);
        let is_checked = |member| self.options.selects(member) && is_wanted(member);
        for id in project.members_in(file).filter(|&id| is_checked(project.member(id))) {
            match self.bodies.parse(id) {
                Ok(body) => {
                    let analysis = Analysis::new(&session, &body);
                    let mut context = Context::new(&analysis, self.options);
                    rules::check(&mut context);
                    if analysis.is_exhausted() {
                        unchecked.exhausted(id);
                        continue;
                    }
                    // The tree of a primary constructor has the initialisers too, which are members of their own.
                    let is_own =
                        |finding: &Finding| project.member(id).span.contains(finding.primary.span);
                    report.findings.extend(context.into_findings().into_iter().filter(is_own));
                }
                Err(error) => unchecked.unparsed(id, error),
            }
        }
        razor::map_to_markup(project.file(file), &mut report);
        unchecked.report(&mut report, self.options.rules.contains(&Rule::UncheckedCode));
        // A member is checked once for each set of `#if` symbols under which it reads differently.
        report.findings.sort_by_key(|finding| {
            (
                finding.primary.span,
                finding.rule,
                !self.options.reports(finding.weight, finding.confidence),
                std::cmp::Reverse((finding.weight, finding.confidence)),
            )
        });
        report.findings.dedup_by_key(|finding| (finding.primary.span, finding.rule));
        report
    }
}

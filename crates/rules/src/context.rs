//! What the rules share while they check one member.

use caplint_analysis::{Analysis, Change};
use caplint_semantic::VariableId;
use caplint_syntax::ast::{ExprId, FunctionId, FunctionKind};
use rustc_hash::FxHashSet;

use crate::hazard::Subject;
use crate::policy::{self, Verdict};
use crate::{Finding, Label, Options, Rule, Weight, fix, mentions};

pub(crate) struct Context<'a> {
    pub analysis: &'a Analysis<'a>,
    options: &'a Options,
    findings: Vec<Finding>,
    /// The closures that have a finding, each with its variable.
    reported: FxHashSet<(Rule, FunctionId, VariableId)>,
    /// The findings that a copy may cure.
    subjects: Vec<fix::Subject>,
}

/// A captured variable, with what each mention does to it.
pub(crate) struct Captured<'a> {
    pub id: VariableId,
    pub name: &'a str,
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub name: ExprId,
    pub function: FunctionId,
    pub change: Change,
    /// The assignment or call that makes the change.
    pub by: ExprId,
}

/// The part of a finding that a rule words by itself.
pub(crate) struct Report {
    pub message: String,
    pub label: String,
    pub related: Vec<Label>,
    pub notes: Vec<String>,
    pub help: String,
}

impl Captured<'_> {
    /// The mentions in a function and in those nested in it.
    pub fn within<'s>(
        &'s self,
        analysis: &'s Analysis,
        function: FunctionId,
    ) -> impl Iterator<Item = &'s Mention> {
        let span = analysis.tree[function].span;
        let first = self
            .mentions
            .partition_point(|mention| analysis.tree[mention.name].span.start < span.start);
        self.mentions[first..]
            .iter()
            .take_while(move |mention| analysis.tree[mention.name].span.end <= span.end)
    }

    /// The function that declares the variable, and those that mention it or are around one that does.
    pub fn hosts(&self, analysis: &Analysis) -> Vec<FunctionId> {
        let own = analysis.bindings[self.id].function;
        let mut hosts = vec![own];
        for mention in &self.mentions {
            let outward = analysis.bindings.outward(mention.function);
            hosts.extend(outward.take_while(|&function| function != own));
        }
        hosts.sort_by_key(|&function| {
            (analysis.tree[function].span.start, std::cmp::Reverse(function))
        });
        hosts.dedup();
        hosts
    }
}

impl<'a> Context<'a> {
    pub fn new(analysis: &'a Analysis<'a>, options: &'a Options) -> Self {
        let (findings, subjects) = (Vec::new(), Vec::new());
        Self { analysis, options, findings, reported: FxHashSet::default(), subjects }
    }

    pub fn into_findings(mut self) -> Vec<Finding> {
        if !self.subjects.is_empty() {
            fix::plan(self.analysis, &self.captured(), self.subjects, &mut self.findings);
        }
        self.findings.retain(|finding| self.options.rules.contains(&finding.rule));
        self.findings
    }

    pub fn wants(&self, rule: Rule) -> bool {
        self.options.rules.contains(&rule)
    }

    pub fn captured(&self) -> Vec<Captured<'a>> {
        let analysis = self.analysis;
        let variables = analysis.bindings.variables.iter().zip((0..).map(VariableId));
        let captured = variables
            .filter(|(variable, _)| variable.uses.iter().any(|u| u.function != variable.function));
        captured
            .map(|(variable, id)| {
                let mention = |mention: &caplint_semantic::Use| {
                    let (change, by) = analysis.change(id, mention.expression);
                    Mention { name: mention.expression, function: mention.function, change, by }
                };
                let mut mentions: Vec<_> = variable.uses.iter().map(mention).collect();
                mentions.sort_by_key(|mention| analysis.tree[mention.name].span);
                Captured { id, name: &variable.name, mentions }
            })
            .collect()
    }

    /// Whether the closure, or one around it, already has a finding of this rule for the variable.
    pub fn has_reported(&self, subject: Subject) -> bool {
        let mut outward = self.analysis.bindings.outward(subject.closure.function);
        outward
            .any(|function| self.reported.contains(&(subject.rule, function, subject.variable.id)))
    }

    /// Whether nothing that a search finds would be shown.
    pub fn rules_out(&self, subject: Subject) -> bool {
        self.has_reported(subject)
            || !(self.options.exempt || self.options.explain) && policy::exempts(subject)
    }

    pub fn shows(&self, verdict: &Verdict) -> bool {
        self.options.explain || self.options.reports(verdict.weight, verdict.confidence)
    }

    /// Adds a finding on the first use of the variable in the closure, if it is one to show.
    pub fn report(&mut self, subject: Subject, verdict: Verdict, mut report: Report) {
        let Subject { rule, variable, closure, .. } = subject;
        if !self.shows(&verdict) {
            return;
        }
        if verdict.weight != Weight::Exempt
            && self.options.reports(verdict.weight, verdict.confidence)
        {
            self.reported.insert((rule, closure.function, variable.id));
            if matches!(rule, Rule::LoopCapture | Rule::ModifiedCapture) {
                self.subjects.push(fix::Subject {
                    finding: self.findings.len(),
                    variable: variable.id,
                    function: closure.function,
                    part: closure.part,
                    is_unset: mentions::is_unset_at(
                        self.analysis,
                        variable,
                        closure.node,
                        closure.host,
                    ),
                });
            }
        }
        report.notes.extend(verdict.exemption.map(|exemption| exemption.reason.to_owned()));
        let at = self.analysis.first_use(closure.function, variable.id);
        self.report_at(rule, verdict, (closure.function, at), Some(variable.name), report);
    }

    /// Adds a finding on an expression, about a closure.
    pub fn report_at(
        &mut self,
        rule: Rule,
        verdict: Verdict,
        (closure, at): (FunctionId, ExprId),
        variable: Option<&str>,
        report: Report,
    ) {
        let Report { message, label, related, notes, help } = report;
        let Verdict { confidence, weight, exemption } = verdict;
        let resolver = &self.analysis.resolver;
        self.findings.push(Finding {
            rule,
            confidence,
            weight,
            exemption,
            variable: variable.map(str::to_owned),
            member: resolver.project.qualified_name(resolver.member.id),
            code: match self.analysis.tree[closure].kind {
                FunctionKind::QueryClause(query) => query,
                _ => self.analysis.tree[closure].span,
            },
            message,
            primary: Label { span: self.analysis.tree[at].span, text: label },
            related,
            notes,
            help,
            fix: None,
        });
    }
}

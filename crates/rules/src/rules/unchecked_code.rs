//! CAP000: code that could hold a finding was not checked.

use caplint_analysis::MAX_STEPS;
use caplint_flow::Confidence;
use caplint_semantic::{FileId, MemberId, Project};
use caplint_syntax::razor::MarkupError;
use caplint_syntax::{FaultKind, LineIndex, ParseError, SourceFile, Span};

use crate::checker::may_hold_finding;
use crate::{FileReport, Finding, Label, Rule, Skipped, Weight};

/// The parts of one file that were not checked.
pub(crate) struct Unchecked<'a> {
    project: &'a Project,
    file: FileId,
    gaps: Vec<Gap>,
}

struct Gap {
    /// In the user's text.
    place: Span,
    cause: String,
    kind: GapKind,
}

#[derive(Clone, Copy, PartialEq)]
enum GapKind {
    Syntax,
    Conflict,
    Limit,
}

impl<'a> Unchecked<'a> {
    pub fn in_file(project: &'a Project, file: FileId) -> Self {
        let mut unchecked = Self { project, file, gaps: Vec::new() };
        let source = project.file(file);
        for fault in source.faults() {
            let kind = match fault.kind {
                FaultKind::MergeConflict => GapKind::Conflict,
                FaultKind::TooManyScopes | FaultKind::TooManySymbols => GapKind::Limit,
                _ => GapKind::Syntax,
            };
            unchecked.add(fault.span, fault.kind, kind);
        }
        if let Some(error) = source.razor().and_then(|razor| razor.error) {
            let kind = match error {
                MarkupError::Unclosed(_) => GapKind::Syntax,
                MarkupError::Conflict(_) => GapKind::Conflict,
                MarkupError::TooDeep(_) => GapKind::Limit,
            };
            unchecked.gaps.push(Gap { place: error.span(), cause: error.to_string(), kind });
        }
        unchecked
    }

    pub fn unparsed(&mut self, id: MemberId, error: ParseError) {
        let (source, member) = (self.source(), self.project.member(id));
        // An open string or a conflict breaks the syntax around it, and is the one cause to name.
        let span = source.to_text(member.span);
        let is_cause = |gap: &Gap| gap.kind != GapKind::Limit && span.overlaps(gap.place);
        if may_hold_finding(member) && !self.gaps.iter().any(is_cause) {
            let is_limit = matches!(error, ParseError::TooDeep(_));
            self.add(error.span(), error, if is_limit { GapKind::Limit } else { GapKind::Syntax });
        }
    }

    pub fn exhausted(&mut self, id: MemberId) {
        let cause = format!("the limit of {MAX_STEPS} steps of analysis");
        self.add(self.project.member(id).name, cause, GapKind::Limit);
    }

    fn source(&self) -> &'a SourceFile {
        self.project.file(self.file)
    }

    fn add(&mut self, span: Span, cause: impl ToString, kind: GapKind) {
        self.gaps.push(Gap { place: self.source().to_text(span), cause: cause.to_string(), kind });
    }

    /// Lists the gaps in a report whose spans are in the user's text, and `as_findings` too.
    pub fn report(mut self, report: &mut FileReport, as_findings: bool) {
        if self.gaps.is_empty() {
            return;
        }
        let text = self.source().text();
        let lines = LineIndex::new(text);
        self.gaps.sort_by_key(|gap| gap.place);
        let mut last = None;
        for gap in &self.gaps {
            let line = lines.line(lines.position(gap.place.start).line).unwrap_or_default();
            let member = self.member_at(gap.place.start);
            // What follows one syntax error in a member is likely to be its consequence.
            let group = (gap.kind, member.filter(|_| gap.kind == GapKind::Syntax).ok_or(line));
            if last.replace(group) == Some(group) {
                continue;
            }
            let finding = self.finding(gap, line, member);
            report.skipped.push(Skipped { span: finding.primary.span, reason: gap.cause.clone() });
            report.findings.extend(as_findings.then_some(finding));
        }
    }

    fn member_at(&self, offset: u32) -> Option<MemberId> {
        let span = |id| self.source().to_text(self.project.member(id).span);
        let around = |&id: &MemberId| span(id).contains(Span::new(offset, offset));
        self.project.members_in(self.file).filter(around).min_by_key(|&id| span(id).range().len())
    }

    fn finding(&self, gap: &Gap, line: Span, member: Option<MemberId>) -> Finding {
        // The second byte of a Shift-JIS character can be that of `\` or `{`.
        let is_misread = gap.kind == GapKind::Syntax
            && line.of(self.source().text()).contains(char::REPLACEMENT_CHARACTER);
        let (cause, help) = match gap.kind {
            _ if is_misread => (
                "a wrong encoding: this line has bytes that are not text in the file's encoding",
                "save the file as UTF-8, or declare its encoding: `CodePage` in the project, or \
                 `charset` in .editorconfig",
            ),
            GapKind::Syntax => {
                (&*gap.cause, "correct the syntax, or exclude a file that is not C#")
            }
            GapKind::Conflict => (&*gap.cause, "resolve the conflict"),
            GapKind::Limit => (&*gap.cause, "split the code, or suppress CAP000 here"),
        };
        let end = gap.place.end.min(line.end).max(gap.place.start);
        Finding {
            rule: Rule::UncheckedCode,
            confidence: Confidence::Certain,
            weight: Weight::Warning,
            exemption: None,
            variable: None,
            member: member.map(|id| self.project.qualified_name(id)).unwrap_or_default(),
            code: line,
            message: format!("code was not checked, because of {cause}"),
            primary: Label { span: Span::new(gap.place.start, end), text: "here".to_owned() },
            related: Vec::new(),
            notes: is_misread
                .then(|| format!("as read, it has {}", gap.cause))
                .into_iter()
                .collect(),
            help: help.to_owned(),
            fix: None,
        }
    }
}

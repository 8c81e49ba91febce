//! An explanation for the terminal.

use std::io::{self, Write};

use caplint_explain::{Class, Method};
use caplint_syntax::LineIndex;
use clap::builder::styling::Style;

use super::{Document, allocation, children, declaration, facts, fix_titles, silences};
use crate::terminal::{self, printable, printable_code};

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let bold = if terminal::colour() { Style::new().bold() } else { Style::new() };
    let mut page = Page { out, bold };
    let lines = LineIndex::new(&document.before.text);
    let fixed_lines = LineIndex::new(&document.after.text);
    for (index, method) in document.methods().into_iter().enumerate() {
        if index > 0 {
            writeln!(page.out)?;
        }
        page.heading(&format!(
            "== {} at {}:{}, {} build",
            method.name,
            document.path,
            method.line,
            document.build_name()
        ))?;
        page.method(method, &lines)?;
        if let Some(fixed) = document.fixed(method) {
            writeln!(page.out)?;
            page.heading(&format!(
                "== {} after the fix: {}",
                method.name,
                fix_titles(method).join("; ")
            ))?;
            page.method(fixed, &fixed_lines)?;
        }
    }
    Ok(())
}

struct Page<'a> {
    out: &'a mut dyn Write,
    bold: Style,
}

impl Page<'_> {
    fn line(&mut self, margin: &str, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}", format!("{margin}{}", printable_code(text)).trim_end())
    }

    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}{}{0:#}", self.bold, printable(text))
    }

    fn section(&mut self, name: &str) -> io::Result<()> {
        writeln!(self.out)?;
        self.heading(name)
    }

    fn method(&mut self, method: &Method, lines: &LineIndex) -> io::Result<()> {
        self.section("Closures")?;
        for closure in &method.closures {
            self.line(
                "  ",
                &format!(
                    "{} at {}:{}",
                    closure.kind.replace('-', " "),
                    closure.line,
                    closure.column
                ),
            )?;
            for (heading, phrase) in facts(closure) {
                self.line("    ", &format!("{heading:<11}{phrase}"))?;
            }
        }
        if !method.classes.is_empty() {
            self.section("Classes")?;
        }
        for class in children(method, None) {
            self.class(method, class, ("  ", "  "))?;
        }
        self.section("After conversion")?;
        for line in method.code.lines() {
            self.line("  ", line)?;
        }
        if !method.doubts.is_empty() {
            self.section("What the source does not tell")?;
        }
        for doubt in &method.doubts {
            self.line("  ", &format!("line {}: {}", doubt.line, doubt.text))?;
        }
        let mut silences = silences(method).peekable();
        if silences.peek().is_some() {
            self.section("Not reported")?;
        }
        for (closure, silence) in silences {
            self.line(
                "  ",
                &format!("closure at {}:{}, {}", closure.line, closure.column, silence.phrase()),
            )?;
        }
        if !method.findings.is_empty() {
            self.section("Findings")?;
        }
        for finding in &method.findings {
            let line = lines.position(finding.primary.span.start).line;
            self.line("  ", &format!("line {line}: {} {}", finding.rule.id(), finding.message))?;
        }
        Ok(())
    }

    /// The margins are those of the class's own line, and of the lines under it.
    fn class(
        &mut self,
        method: &Method,
        class: &Class,
        (first, rest): (&str, &str),
    ) -> io::Result<()> {
        self.line(first, &format!("{} {}, {}", class.kind, class.name, allocation(class)))?;
        let fields = class.fields.iter().map(|field| {
            let purpose = field.purpose.map(|purpose| format!(" ({purpose})")).unwrap_or_default();
            format!("field {}{purpose}", declaration(field))
        });
        let members: Vec<_> =
            fields.chain(class.methods.iter().map(|name| format!("method {name}"))).collect();
        let inner = children(method, Some(class));
        let margins = |index: usize| match index + 1 == members.len() + inner.len() {
            true => (format!("{rest}└─ "), format!("{rest}   ")),
            false => (format!("{rest}├─ "), format!("{rest}│  ")),
        };
        for (index, member) in members.iter().enumerate() {
            self.line(&margins(index).0, member)?;
        }
        for (index, class) in inner.iter().enumerate() {
            let (first, rest) = margins(members.len() + index);
            self.class(method, class, (&first, &rest))?;
        }
        Ok(())
    }
}

//! Makes one program from a seed.
//!
//! Each variable belongs to one loop: only that loop writes it, and only closures in that loop read
//! it. Every stale read is therefore one that CAP001 has to report.

use fastrand::Rng;

use crate::code::{Node, Program, Site, Style};
use crate::holders::{Helper, Holder};
use crate::values::Kind;

pub struct Generator {
    pub random: Rng,
    pub sites: Vec<Site>,
    /// The kinds of value that this program deals in. They are few, so that its parts meet.
    pub kinds: Vec<Kind>,
    pub helpers: Vec<Helper>,
    pub scope: Scope,
    names: usize,
}

/// What the code at one place can use and do.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub holders: Vec<Holder>,
    /// The jumps that are allowed.
    pub exits: Vec<String>,
    pub can_await: bool,
    pub can_yield: bool,
    /// In a lambda, which must not write the variables around it.
    pub is_nested: bool,
    pub depth: usize,
    pub loops: usize,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// What follows the name in a read.
    pub part: &'static str,
    /// Statements that change `$`.
    pub writes: &'static [&'static str],
}

pub fn program(seed: u64) -> Program {
    let mut generator = Generator::new(seed);
    let members = generator.members();
    generator.into_program(seed, members)
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let kinds =
            (0..random.usize(1..3)).map(|_| Kind::MIX[random.usize(..Kind::MIX.len())]).collect();
        let (sites, helpers, scope) = (Vec::new(), Vec::new(), Scope::default());
        Self { random, sites, kinds, helpers, scope, names: 0 }
    }

    /// A class with these members, in a random style.
    pub fn into_program(mut self, seed: u64, members: Vec<Node>) -> Program {
        let class = Node::Block { header: "class Program".into(), body: members };
        let style = Style {
            unit: self.pick(&["    ", "  ", "\t"]),
            newline: self.pick(&["\n", "\r\n"]),
            cuddled: self.chance(30),
            folded: self.chance(30),
        };
        let nodes = vec![Node::Line(format!("namespace Seed{seed};")), class];
        Program { nodes, sites: self.sites, style }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Makes code in a scope of its own, which starts as a copy of the current one.
    pub fn scoped<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.depth += 1;
        let made = make(self);
        self.scope = outer;
        made
    }

    fn members(&mut self) -> Vec<Node> {
        let fields: Vec<_> = (0..self.random.u8(..3)).map(|_| self.holder()).collect();
        let mut members: Vec<_> = fields.iter().map(Holder::declaration).collect();
        self.scope.holders = fields.clone();
        members.extend((0..self.random.u8(..4)).map(|_| self.helper()));
        let (header, call, exit) = match self.random.u8(..10) {
            0..=2 => ("async Task Work()", "Work().GetAwaiter().GetResult();", "return;"),
            3 => (
                "IEnumerable<Action> Work()",
                "Work().ToList().ForEach(work => work());",
                "yield break;",
            ),
            _ => ("void Work()", "Work();", "return;"),
        };
        let body = self.scoped(|this| {
            this.scope.can_await = header.starts_with("async");
            this.scope.can_yield = exit != "return;";
            this.scope.exits = vec![exit.into(), "throw new IOException();".into()];
            let mut body = this.with_holders(2, Self::any_loop);
            body.extend(this.scope.can_yield.then(|| Node::Line(exit.into())));
            body
        });
        members.push(Node::Block { header: header.into(), body });
        let mut start = vec![Node::Line(format!("try {{ {call} }} catch (IOException) {{ }}"))];
        start.extend(fields.iter().map(|field| self.drain(field)));
        members.push(Node::Block { header: "public void Start()".into(), body: start });
        members
    }

    /// Declares up to `most` holders before some code, and mostly runs their content after it.
    pub fn with_holders(
        &mut self,
        most: u8,
        inside: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Vec<Node> {
        let holders: Vec<_> = (0..self.random.u8(1..=most)).map(|_| self.holder()).collect();
        let mut nodes: Vec<_> = holders.iter().map(Holder::declaration).collect();
        self.scope.holders.extend(holders.iter().cloned());
        nodes.extend(inside(self));
        for holder in &holders {
            if self.chance(85) {
                nodes.push(self.drain(holder));
            }
        }
        nodes
    }
}

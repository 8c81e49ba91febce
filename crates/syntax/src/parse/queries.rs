//! Query expressions, rewritten as the calls that they stand for.
//!
//! `from x in xs where x > i select x` becomes `xs.Where(x => x > i).Select(x => x)`. Where the
//! compiler would bundle several range variables in one anonymous object, each is a parameter.

use super::{Context, Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;
use crate::{Name, Span};

struct Query {
    start: usize,
    /// The calls so far.
    chain: ExprId,
    /// The range variables.
    names: Vec<Name>,
    /// The lambdas of its clauses.
    functions: Vec<FunctionId>,
}

impl Parser<'_> {
    pub(super) fn query(&mut self) -> Parsed<ExprId> {
        self.within(Context { in_query: true, ..self.context }, |this| {
            let start = this.at;
            this.at += 1;
            let names = vec![this.range_variable()?];
            let mut query = Query { start, chain: this.assignment()?, names, functions: vec![] };
            loop {
                let is_last = matches!(this.word(), "select" | "group");
                let (keyword, first) = (this.word(), query.functions.len());
                this.clause(&mut query)?;
                for function in &query.functions[first..] {
                    this.tree.functions[function.index()].name = keyword.into();
                }
                if is_last && !this.eat_word("into") {
                    break;
                } else if is_last {
                    query.names = vec![this.take_name()?];
                }
            }
            for function in query.functions {
                let kind = FunctionKind::QueryClause(this.since(start));
                this.tree.functions[function.index()].kind = kind;
            }
            Ok(query.chain)
        })
    }

    /// `x in` or `T x in`.
    fn range_variable(&mut self) -> Parsed<Name> {
        if self.peek_word(1) != "in" {
            self.type_ref()?;
        }
        let name = self.take_name()?;
        self.expect_word("`in`")?;
        Ok(name)
    }

    fn clause(&mut self, query: &mut Query) -> Parsed<()> {
        let start = self.at;
        let mut declared = None;
        let (method, arguments) = match self.bump() {
            "from" => {
                declared = Some(self.range_variable()?);
                ("SelectMany", vec![self.clause_lambda(query)?])
            }
            "let" => {
                declared = Some(self.take_name()?);
                self.expect(Kind::Assign)?;
                ("Select", vec![self.clause_lambda(query)?])
            }
            "where" => ("Where", vec![self.clause_lambda(query)?]),
            "select" => ("Select", vec![self.clause_lambda(query)?]),
            "group" => {
                let element = self.clause_lambda(query)?;
                self.expect_word("`by`")?;
                ("GroupBy", vec![self.clause_lambda(query)?, element])
            }
            "join" => {
                let name = self.range_variable()?;
                let source = self.assignment()?;
                self.expect_word("`on`")?;
                let outer_key = self.clause_lambda(query)?;
                self.expect_word("`equals`")?;
                let outer = std::mem::replace(&mut query.names, vec![name.clone()]);
                let inner_key = self.clause_lambda(query)?;
                query.names = outer;
                let group = self.optional(|this| this.eat_word("into"), Self::take_name)?;
                let method = if group.is_some() { "GroupJoin" } else { "Join" };
                declared = group.or(Some(name));
                (method, vec![source, outer_key, inner_key])
            }
            "orderby" => return self.orderings(query, start),
            _ => return Err(self.code.cursor(start).expected("`select` or `group`")),
        };
        query.names.extend(declared);
        self.link(query, method, arguments, start)
    }

    fn orderings(&mut self, query: &mut Query, start: usize) -> Parsed<()> {
        let mut keys = Vec::new();
        while keys.is_empty() || self.eat(Kind::Comma) {
            keys.push(self.clause_lambda(query)?);
            self.at += usize::from(matches!(self.word(), "ascending" | "descending"));
        }
        let methods = std::iter::once("OrderBy").chain(std::iter::repeat("ThenBy"));
        methods.zip(keys).try_for_each(|(method, key)| self.link(query, method, vec![key], start))
    }

    fn clause_lambda(&mut self, query: &mut Query) -> Parsed<ExprId> {
        let start = self.at;
        let body = Body::Expression(self.assignment()?);
        let span = self.since(start);
        let parameters = query.names.iter().map(|name| self.implicit(name, None, span)).collect();
        let function = Function::new(FunctionKind::QueryClause(Span::default()), span, body);
        let function = self.add_function(Function { parameters, ..function });
        query.functions.push(function);
        Ok(self.add_expression(Expr::Lambda(function), span))
    }

    /// Adds the call for the clause that runs from `start` to here.
    fn link(
        &mut self,
        query: &mut Query,
        method: &str,
        arguments: Vec<ExprId>,
        start: usize,
    ) -> Parsed<()> {
        self.deepen()?;
        self.deepen()?;
        let callee = Expr::member(query.chain, method.into(), self.since(start));
        let callee = self.finish(callee, query.start);
        let arguments = arguments.into_iter().map(Argument::plain).collect();
        query.chain = self.finish(Expr::Call { callee, arguments }, query.start);
        Ok(())
    }
}

//! Conditions, patterns and `switch` expressions, with what a test tells about a holder.

use caplint_flow::*;
use caplint_syntax::ast::*;

use super::{Builder, Edges, last_name, slot};

impl Builder<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pattern, value: Option<Slot>) {
        for &variable in &pattern.variables {
            let part = match pattern.whole == Some(variable) {
                true => value,
                false => value.map(|from| self.load(variable, from, Some(&Field::PART.into()))),
            };
            self.assign(variable, part, variable);
        }
    }

    pub(super) fn switch_expression(&mut self, value: ExprId, arms: &[Arm]) -> Slot {
        let value = self.value(value);
        let to = self.temporary();
        let test = self.emit(Instruction::Nothing);
        let mut done = Edges::new();
        for arm in arms {
            self.open = [test].into_iter().collect();
            self.pattern(&arm.pattern, value);
            arm.guard.map(|guard| self.value(guard));
            self.value_into(arm.value, to);
            done.extend(self.take());
        }
        self.open = done;
        to
    }

    /// A condition whose value is wanted, rather than a jump.
    pub(super) fn test(&mut self, id: ExprId) -> Option<Slot> {
        let no = self.branch(id);
        self.open.extend(no);
        None
    }

    /// Evaluates a condition. It goes on where that is true, and gives the edges where it is false.
    pub(super) fn branch(&mut self, id: ExprId) -> Edges {
        let is = |id: ExprId, literal| matches!(self.tree[id].kind, Expr::Literal(own) if own == literal);
        self.declare_inside(id);
        let (mut empty_if, mut over_if) = (None, None);
        match &self.tree[id].kind {
            Expr::Literal(Literal::Bool(true)) => return Edges::new(),
            Expr::Literal(Literal::Bool(false)) => return self.take(),
            Expr::Not(inner) => {
                let yes = self.branch(*inner);
                return std::mem::replace(&mut self.open, yes);
            }
            Expr::Binary { operator, left, right } if operator == "&&" => {
                let mut no = self.branch(*left);
                no.extend(self.branch(*right));
                return no;
            }
            Expr::Binary { operator, left, right } if operator == "||" => {
                let no = self.branch(*left);
                let yes = std::mem::replace(&mut self.open, no);
                let no = self.branch(*right);
                self.open.extend(yes);
                return no;
            }
            Expr::Binary { operator, left, right }
                if matches!(operator.as_str(), "==" | "!=" | ">") =>
            {
                let tested = match &self.tree[*left].kind {
                    _ if is(*right, Literal::Null) => Some(*left),
                    Expr::Member { target, name, .. }
                        if matches!(name.as_str(), "Count" | "Length")
                            && is(*right, Literal::Integer(0)) =>
                    {
                        Some(*target)
                    }
                    _ => None,
                };
                match tested {
                    Some(tested) => {
                        empty_if = self.value(tested).map(|value| (value, operator == "=="))
                    }
                    None => _ = self.value(id),
                }
            }
            Expr::Member { target, name, .. }
                if matches!(
                    name.as_str(),
                    "IsCompleted" | "IsCompletedSuccessfully" | "IsAlive"
                ) =>
            {
                over_if = self.value(*target).map(|value| (value, name != "IsAlive"));
            }
            Expr::Is(value, pattern) => {
                let value = self.value(*value);
                self.pattern(pattern, value);
                empty_if = value.zip(pattern.is_null);
            }
            Expr::Call { callee, arguments }
                if arguments.is_empty() && last_name(self.tree, *callee) == Some("Any") =>
            {
                self.value(id);
                if let Expr::Member { target, .. } = self.tree[*callee].kind {
                    empty_if =
                        self.bindings.variable(target).map(|variable| (slot(variable), false));
                }
            }
            _ => _ = self.value(id),
        }
        self.emit(Instruction::Nothing);
        let mut other = self.open.clone();
        if let Some((variable, when)) = self.fixed_test(id) {
            self.emit(Instruction::Assume(variable, when));
            std::mem::swap(&mut self.open, &mut other);
            self.emit(Instruction::Assume(variable, !when));
            std::mem::swap(&mut self.open, &mut other);
        }
        if let Some((value, when)) = empty_if.or(over_if) {
            if !when {
                std::mem::swap(&mut self.open, &mut other);
            }
            match empty_if {
                Some(_) => _ = self.emit(Instruction::AssumeEmpty(value)),
                None => self.assume_over(id, value),
            }
            if !when {
                std::mem::swap(&mut self.open, &mut other);
            }
        }
        other
    }

    /// The variable that never changes in `flag`, `x != null` or `x is null`, and whether it is true or
    /// not null when the condition holds.
    fn fixed_test(&self, id: ExprId) -> Option<(Slot, bool)> {
        let (tested, when) = match &self.tree[id].kind {
            Expr::Binary { operator, left, right }
                if matches!(self.tree[*right].kind, Expr::Literal(Literal::Null)) =>
            {
                (*left, operator == "!=")
            }
            Expr::Is(value, pattern) => (*value, !pattern.is_null?),
            _ => (id, true),
        };
        let variable = self.bindings.variable(tested)?;
        self.dialect.fixed[variable.0 as usize].then_some((slot(variable), when))
    }
}

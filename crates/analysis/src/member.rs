//! One member under analysis: its tree, its types, its graphs, and how its sites read in a message.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use caplint_flow::{Effects, Graph, Operation, Shape, Site, Slot};
use caplint_semantic::{Bindings, Resolver, VariableId};
use caplint_syntax::ast::*;
use caplint_syntax::razor::Hidden;
use caplint_syntax::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::closures::Leftover;
use crate::lower::Origin;
use crate::{Body, Session};

/// Code longer than this is not quoted in a message.
const MAX_QUOTE: usize = 40;

/// The searches in one member end after so many steps.
pub const MAX_STEPS: u64 = 5_000_000;

type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub struct Analysis<'a> {
    pub tree: &'a Tree,
    pub bindings: &'a Bindings,
    pub resolver: Resolver<'a>,
    /// The text that the tree's spans refer to.
    pub text: &'a str,
    pub(crate) session: &'a Session<'a>,
    body: &'a Body,
    pub(crate) nested: Memo<(FunctionId, Slot, Shape), Effects>,
    pub(crate) leftovers: Memo<(FunctionId, VariableId), Rc<[Leftover]>>,
    pub(crate) operations: Memo<FunctionId, Vec<Operation>>,
    /// The `ref` parameters whose changes are being worked out.
    pub(crate) asked: RefCell<FxHashSet<VariableId>>,
    pub(crate) steps: Cell<u64>,
}

impl<'a> Analysis<'a> {
    pub fn new(session: &'a Session<'a>, body: &'a Body) -> Self {
        let project = session.bodies.project;
        Self {
            tree: &body.member.tree,
            bindings: &body.member.bindings,
            resolver: Resolver::new(project, &body.member, session, &session.types),
            text: project.file(body.member.id.file).csharp(),
            session,
            body,
            nested: RefCell::default(),
            leftovers: RefCell::default(),
            operations: RefCell::default(),
            asked: RefCell::default(),
            steps: Cell::new(0),
        }
    }

    /// Whether the member has taken more than [`MAX_STEPS`], so that the answers about it are void.
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    pub fn graph(&self, function: FunctionId) -> &'a Graph {
        self.body.graph(function)
    }

    /// The code of a method, or the getter of a property.
    pub(crate) fn root(&self) -> Option<FunctionId> {
        let mut roots = self.tree.roots.iter().copied();
        roots.find(|&root| {
            self.tree[root].kind != FunctionKind::Accessor || self.tree[root].name == "get"
        })
    }

    /// The code that has a holder in `slot` on entry. The argument of a property, an indexer or an
    /// event is the value that it is given.
    pub(crate) fn entry(&self, slot: Slot) -> Option<(FunctionId, Slot)> {
        let stores = |&root: &FunctionId| {
            self.tree[root].kind == FunctionKind::Accessor
                && matches!(self.tree[root].name.as_str(), "set" | "init" | "add")
        };
        match self.tree.roots.iter().copied().find(stores).filter(|_| slot != Slot::This) {
            Some(setter) => {
                let mut declarations =
                    self.tree[setter].parameters.iter().map(|p| &self.tree[p.declaration].kind);
                let value = declarations
                    .position(|kind| matches!(kind, Expr::Declare(name, _) if name == "value"))?;
                Some((setter, Slot::Argument(value as u32)))
            }
            None => Some((self.root()?, slot)),
        }
    }

    /// The expression that a node came from. The end of a `using` has none.
    pub fn expression(&self, site: Site) -> Option<ExprId> {
        match Origin::from(site) {
            Origin::Expression(id) => Some(id),
            Origin::EndOf(_) | Origin::StartOf(_) => None,
        }
    }

    /// The part of the site's code that a label points at: for a call, the method's name.
    pub fn span(&self, site: Site) -> Span {
        let id = match Origin::from(site) {
            Origin::Expression(id) => id,
            Origin::StartOf(statement) => {
                let span = self.tree[statement].span;
                let keyword = span.of(self.text).bytes().take_while(u8::is_ascii_lowercase).count();
                return Span::new(span.start, span.start + keyword as u32);
            }
            Origin::EndOf(statement) => {
                let end = self.tree[statement].span.end;
                return Span::new(
                    self.text.floor_char_boundary(end.saturating_sub(1) as usize) as u32,
                    end,
                );
            }
        };
        let head = match self.tree[id].kind {
            Expr::Call { callee, .. } => callee,
            Expr::Assign { target, value, .. } if !self.is_short(self.tree[value].span) => target,
            _ => id,
        };
        let span = self.tree[head].span;
        match self.tree[head].kind {
            _ if self.is_short(span) => span,
            Expr::Member { name_span, .. } if self.is_short(name_span) => name_span,
            _ => {
                let first =
                    span.of(self.text).split(['(', '{', '\r', '\n']).next().unwrap_or_default();
                let end = span.start as usize + first.trim_end().len().clamp(1, MAX_QUOTE);
                Span::new(span.start, self.text.ceil_char_boundary(end) as u32)
            }
        }
    }

    fn is_short(&self, span: Span) -> bool {
        let code = span.of(self.text);
        code.len() <= MAX_QUOTE && !code.contains(['\r', '\n']) && !code.contains("=>")
    }

    /// A few words of code that name a site: `actions.Add`, `new Thread`, `button.Click`.
    pub fn quote(&self, site: Site) -> Name {
        let Some(id) = self.expression(site) else { return "using".into() };
        let span = match &self.tree[id].kind {
            Expr::New { .. } => {
                return format!("new {}", self.resolver.call(id).name).trim_end().into();
            }
            Expr::Lambda(_) => return Name::default(),
            Expr::Initializer(_) | Expr::Collection { .. } => return self.quote_collection(id),
            Expr::Assign { target, .. } => self.span(Origin::Expression(*target).into()),
            Expr::Call { callee, .. } => match &self.tree[*callee].kind {
                Expr::Member { name, .. }
                    if !self.is_short(self.tree[*callee].span)
                        || !self.tree[*callee].span.of(self.text).contains('.') =>
                {
                    return name.clone();
                }
                _ => self.span(site),
            },
            _ => self.span(site),
        };
        let file = self.resolver.project.file(self.body.member.id.file);
        file.to_text(span).of(file.text()).into()
    }

    /// What the items go into, or else the brackets without them.
    fn quote_collection(&self, id: ExprId) -> Name {
        let code = self.tree[id].span.of(self.text);
        let is_owner = |&parent: &ExprId| match self.tree[parent].kind {
            Expr::New { initializer, .. } => initializer == Some(id),
            Expr::Assign { .. } | Expr::Initializer(_) | Expr::Collection { .. } => true,
            _ => false,
        };
        match self.bindings.parent(id).filter(is_owner) {
            Some(owner) => self.quote(Origin::Expression(owner).into()),
            None if code.starts_with('[') => "[…]".into(),
            None if code.starts_with('{') => "{ … }".into(),
            None => "new[] { … }".into(),
        }
    }

    /// Whether the function is the child content of a Razor component.
    pub fn is_child_content(&self, function: FunctionId) -> bool {
        let razor = self.resolver.project.file(self.body.member.id.file).razor();
        let call = self.bindings.lambda(function).and_then(|lambda| self.bindings.parent(lambda));
        (razor.zip(call).and_then(|(razor, call)| razor.call_at(self.tree[call].span.start)))
            .is_some_and(|call| call.kind == Hidden::Content)
    }

    /// The last name of a name, a member access or a call of either.
    pub fn name_of(&self, id: ExprId) -> Option<&'a str> {
        crate::lower::last_name(self.tree, id)
    }
}

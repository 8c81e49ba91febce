//! The name that a member has in metadata, which the names of its closures repeat.

use caplint_semantic::Resolver;
use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;
use caplint_syntax::{Signature, TypeRef};

use crate::Doubt;

pub(crate) fn of(resolver: &Resolver, root: FunctionId, doubts: &mut Vec<Doubt>) -> String {
    let (project, id) = (resolver.project, resolver.member.id);
    let (member, function) = (project.member(id), &resolver.member.tree[root]);
    let signature = project.signature(id);
    let own = match (member.kind, function.kind) {
        (MemberKind::TopLevel, _) => return "<Main>$".to_owned(),
        (_, FunctionKind::Constructor | FunctionKind::Initializer) => {
            return if member.is_static { ".cctor" } else { ".ctor" }.to_owned();
        }
        (MemberKind::Operator, _) => return operator(signature),
        (kind, FunctionKind::Accessor) => {
            let verb = if function.name == "init" { "set" } else { &function.name };
            format!(
                "{verb}_{}",
                if kind == MemberKind::Indexer { "Item" } else { project.name(id) }
            )
        }
        _ => project.name(id).to_owned(),
    };
    let Some(interface) = signature.interface.as_deref() else { return own };
    let qualified = qualified(resolver, interface).unwrap_or_else(|| {
        let text = format!(
            "the method's name starts with the full name of `{interface}`, which is not known"
        );
        doubts.push(Doubt { span: member.name, text });
        interface.to_owned()
    });
    format!("{qualified}.{own}")
}

fn qualified(resolver: &Resolver, written: &str) -> Option<String> {
    full_name(resolver, &TypeRef::parse(written)?)
}

fn full_name(resolver: &Resolver, ty: &TypeRef) -> Option<String> {
    let project = resolver.project;
    let arguments: Option<Vec<_>> = ty.arguments.iter().map(|ty| full_name(resolver, ty)).collect();
    let (arguments, name) = (arguments?.join(","), ty.name.as_str());
    let mut around = project.nesting(project.owner(resolver.member.id));
    let mut path: Vec<&str> = match (resolver.written(Some(ty)).and_then(|ty| ty.declaration), name)
    {
        _ if around.any(|outer| project.declaration(outer).type_parameters.contains(&ty.name)) => {
            vec![name]
        }
        (Some(id), _) => {
            let names = project.nesting(Some(id)).map(|ty| project.declaration(ty).name.as_str());
            names
                .chain([project.declaration(id).namespace.as_str()])
                .filter(|name| !name.is_empty())
                .collect()
        }
        (_, "int") => vec!["Int32", "System"],
        (_, "string") => vec!["String", "System"],
        (_, "object") => vec!["Object", "System"],
        (
            _,
            "IDisposable" | "IAsyncDisposable" | "IComparable" | "IEquatable" | "IObserver"
            | "IObservable",
        ) => vec![name, "System"],
        (
            _,
            "IEnumerable" | "IEnumerator" | "ICollection" | "IList" | "IComparer"
            | "IEqualityComparer",
        ) => {
            vec![
                name,
                if arguments.is_empty() {
                    "System.Collections"
                } else {
                    "System.Collections.Generic"
                },
            ]
        }
        _ => return None,
    };
    path.reverse();
    Some(if arguments.is_empty() {
        path.join(".")
    } else {
        format!("{}<{arguments}>", path.join("."))
    })
}

fn operator(signature: &Signature) -> String {
    let Some(operator) = &signature.operator else { return "Finalize".to_owned() };
    let (symbol, is_static) = (operator.symbol.as_str(), signature.modifiers.is_static);
    let word = |symbol| match (symbol, signature.parameters.len()) {
        ("implicit", _) => Some("Implicit"),
        ("explicit", _) => Some("Explicit"),
        ("+", 1) if is_static => Some("UnaryPlus"),
        ("-", 1) if is_static => Some("UnaryNegation"),
        ("*", _) if !is_static => Some("Multiplication"),
        _ => OPERATORS.iter().find(|known| known.0 == symbol).map(|known| known.1),
    };
    let checked = if operator.is_checked { "Checked" } else { "" };
    match word(symbol) {
        Some(word) => format!("op_{checked}{word}"),
        None => format!(
            "op_{checked}{}Assignment",
            word(symbol.trim_end_matches('=')).unwrap_or_default()
        ),
    }
}

const OPERATORS: [(&str, &str); 23] = [
    ("+", "Addition"),
    ("-", "Subtraction"),
    ("*", "Multiply"),
    ("/", "Division"),
    ("%", "Modulus"),
    ("&", "BitwiseAnd"),
    ("|", "BitwiseOr"),
    ("^", "ExclusiveOr"),
    ("<<", "LeftShift"),
    (">>", "RightShift"),
    (">>>", "UnsignedRightShift"),
    ("==", "Equality"),
    ("!=", "Inequality"),
    ("<", "LessThan"),
    (">", "GreaterThan"),
    ("<=", "LessThanOrEqual"),
    (">=", "GreaterThanOrEqual"),
    ("!", "LogicalNot"),
    ("~", "OnesComplement"),
    ("++", "Increment"),
    ("--", "Decrement"),
    ("true", "True"),
    ("false", "False"),
];

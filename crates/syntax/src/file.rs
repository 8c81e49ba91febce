//! One source file: its text, its outline, and the way to a member's signature and tree.

use crate::ast::Tree;
use crate::cursor::Code;
use crate::lexer::{self, Kind, Lexed};
use crate::outline::{Interest, Member, Outline, TypeDecl};
use crate::razor::{self, Components, Translation};
use crate::recall::Text;
use crate::variants::Variants;
use crate::{Fault, FaultKind, ParseError, Signature, Span, TypeSignature, conditional, faults};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    CSharp,
    /// `.csx`. It is read as a program with top-level statements.
    Script,
    /// A Blazor component: `.razor`.
    RazorComponent,
    /// An MVC view or a Razor page: `.cshtml`.
    RazorView,
}

impl Language {
    pub fn of_extension(extension: &str) -> Option<Language> {
        [
            ("cs", Self::CSharp),
            ("csx", Self::Script),
            ("razor", Self::RazorComponent),
            ("cshtml", Self::RazorView),
        ]
        .into_iter()
        .find_map(|(known, language)| extension.eq_ignore_ascii_case(known).then_some(language))
    }

    pub fn is_razor(self) -> bool {
        matches!(self, Self::RazorComponent | Self::RazorView)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trivia {
    pub kind: TriviaKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriviaKind {
    Comment,
    Directive,
}

/// The outline and the trees count bytes in [`csharp`](Self::csharp), which for a Razor file is not
/// the user's [`text`](Self::text).
#[derive(Clone, Debug)]
pub struct SourceFile {
    text: Text,
    razor: Option<Box<Translation>>,
    language: Language,
    variants: Variants,
    faults: Vec<Fault>,
}

impl SourceFile {
    /// Skims `text`, which must be shorter than 4 GB.
    pub fn new(text: String, language: Language) -> Self {
        Self::read(text, language, None)
    }

    /// The same Razor file, read again in the light of the components that it uses.
    pub fn with_components(&self, components: &dyn Components) -> Self {
        Self::read(self.text().to_owned(), self.language, Some(components))
    }

    fn read(text: String, language: Language, components: Option<&dyn Components>) -> Self {
        let razor =
            language.is_razor().then(|| Box::new(razor::translate(&text, language, components)));
        let csharp = razor.as_deref().map_or(&*text, Translation::code);
        let mut lexed = Lexed::of(csharp, |_| {});
        let (variants, unseen) = Variants::of(csharp, &mut lexed);
        let mut faults = faults::in_tokens(csharp, &lexed, &variants.hidden);
        let too_deep = variants.outline.too_deep.iter();
        faults.extend(too_deep.map(|&span| Fault { kind: FaultKind::TooManyScopes, span }));
        faults.extend(unseen.map(|span| Fault { kind: FaultKind::TooManySymbols, span }));
        Self { text: text.into(), razor, language, variants, faults }
    }

    /// As the user wrote it.
    pub fn text(&self) -> &str {
        self.text.get()
    }

    /// Lets go of the text. `recall` is asked for it if it is needed after all, and gives `None`
    /// if it has changed.
    pub fn forget_text(&mut self, recall: impl Fn() -> Option<String> + Send + Sync + 'static) {
        self.text.forget(recall);
    }

    /// The text, or the translation of a Razor file.
    pub fn csharp(&self) -> &str {
        self.razor().map_or_else(|| self.text(), Translation::code)
    }

    pub fn razor(&self) -> Option<&Translation> {
        self.razor.as_deref()
    }

    /// The place in the user's text of a span of the C#.
    pub fn to_text(&self, span: Span) -> Span {
        self.razor().map_or(span, |razor| razor.to_markup(span))
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn outline(&self) -> &Outline {
        &self.variants.outline
    }

    /// For what a Razor file's class takes from its place in the project.
    pub fn outline_mut(&mut self) -> &mut Outline {
        &mut self.variants.outline
    }

    pub fn may_capture(&self) -> bool {
        self.outline().members.iter().any(|member| member.interest == Interest::MayCapture)
    }

    /// What keeps some of the C# from being read, as far as that is known with no member parsed.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The `#if` branches that a build with no symbols leaves out, in order.
    pub fn left_out_by_default(&self) -> Vec<Span> {
        conditional::left_out_by_default(
            self.csharp(),
            &Lexed::of(self.csharp(), |_| {}).directives,
        )
    }

    pub fn name(&self, member: &Member) -> &str {
        let name = member.name.of(self.csharp());
        name.strip_prefix('@').unwrap_or(name)
    }

    pub fn signature<'a>(&self, member: &'a Member) -> &'a Signature {
        self.variants.signature(self.csharp(), member)
    }

    pub fn type_signature(&self, ty: &TypeDecl) -> TypeSignature {
        self.variants.type_signature(self.csharp(), ty)
    }

    /// Whether a name may be in the member's tree. It is quick to ask, and wrong only in saying yes.
    pub fn may_name(&self, member: &Member, name: &str) -> bool {
        member.span.of(self.csharp()).contains(name)
    }

    pub fn parse(&self, member: &Member) -> Result<Tree, ParseError> {
        self.variants.parse(self.csharp(), member)
    }

    /// The comments and directives in the user's text, in order.
    pub fn trivia(&self) -> Vec<Trivia> {
        let mut trivia = Vec::new();
        let comment = |span| trivia.push(Trivia { kind: TriviaKind::Comment, span });
        let directives = Lexed::of(self.csharp(), comment).directives;
        trivia.extend(directives.iter().map(|&span| Trivia { kind: TriviaKind::Directive, span }));
        trivia.iter_mut().for_each(|trivia| trivia.span = self.to_text(trivia.span));
        trivia.extend(self.razor().into_iter().flat_map(|razor| &razor.trivia));
        trivia.sort_unstable_by_key(|trivia| trivia.span);
        trivia
    }

    /// Each attribute list of a type or member, with the span of what it is on, in the user's text.
    pub fn attributed(&self) -> Vec<(Span, Span)> {
        let types = self.outline().types.iter().map(|ty| ty.span);
        let members = self.outline().members.iter().map(|m| Span::new(m.attributes, m.span.end));
        let tokens = lexer::code(self.csharp(), [(0..self.csharp().len()).into()]);
        let mut lists = Vec::new();
        for (index, target) in types.chain(members).enumerate() {
            // `@attribute` is on the whole of a Razor file, wherever it stands.
            let is_whole = index == 0 && self.razor.is_some();
            let covered =
                if is_whole { (0..self.text().len()).into() } else { self.to_text(target) };
            let at = tokens.partition_point(|token| token.span.start < target.start);
            let mut cursor = Code { text: self.csharp(), tokens: &tokens }.cursor(at);
            while cursor.kind() == Kind::OpenBracket {
                let open = cursor.at;
                cursor.skip();
                lists.push((self.to_text(cursor.since(open)), covered));
            }
        }
        lists
    }
}

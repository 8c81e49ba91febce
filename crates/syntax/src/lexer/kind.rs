//! The kinds of token. Keywords are words like any other.

use logos::Logos;

use super::strings::{block_comment, raw_string, rest_of_line, string, verbatim_string};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
// A byte order mark in the middle of a file is white space, and so is a no-break space.
#[logos(subpattern space = r"[\x00-\x20\s\x{feff}]")]
#[logos(subpattern letter = r"[A-Za-z_[^\x00-\x7f\s\x{feff}]]|\\[uU]")]
#[logos(subpattern digits = r"[0-9][0-9_]*")]
#[logos(skip r"(?&space)+")]
pub(crate) enum Kind {
    #[regex(r"@?(?&letter)((?&letter)|[0-9])*")]
    Word,
    #[regex(r"[0-9][A-Za-z0-9_]*")]
    #[regex(r"((?&digits))?\.(?&digits)([eE][+-]?(?&digits))?[fFdDmM]?")]
    #[regex(r"(?&digits)[eE][+-](?&digits)[fFdDmM]?")]
    Number,
    #[token(b"\"", string)]
    #[token(b"@\"", verbatim_string)]
    #[regex(br#""""+"#, raw_string)]
    String,
    #[regex(br"'([^'\\\r\n]|\\[^\r\n])*'")]
    Char,
    /// The start of an interpolated string. Each hole follows as tokens between parentheses.
    #[regex(br#"@?\$+@?""#)]
    Interpolated,
    InterpolatedEnd,
    #[token(b"//", rest_of_line)]
    #[token(b"/*", block_comment)]
    Comment,
    #[token(b"#", rest_of_line)]
    Directive,
    #[token(b"{")]
    OpenBrace,
    #[token(b"}")]
    CloseBrace,
    #[token(b"(")]
    OpenParen,
    #[token(b")")]
    CloseParen,
    #[token(b"[")]
    OpenBracket,
    #[token(b"]")]
    CloseBracket,
    /// A shift is two or three of these, or of [`Greater`](Self::Greater).
    #[token(b"<")]
    Less,
    #[token(b">")]
    Greater,
    #[token(b";")]
    Semicolon,
    #[token(b",")]
    Comma,
    #[token(b".")]
    #[token(b"::")]
    #[token(b"->")]
    Dot,
    #[token(b"..")]
    Range,
    #[token(b":")]
    Colon,
    #[token(b"?")]
    Question,
    #[token(b"??")]
    Coalesce,
    #[token(b"!")]
    Bang,
    #[token(b"~")]
    Tilde,
    #[token(b"*")]
    Star,
    #[token(b"/")]
    #[token(b"%")]
    Divide,
    #[token(b"+")]
    Plus,
    #[token(b"-")]
    Minus,
    #[token(b"&")]
    Ampersand,
    #[token(b"|")]
    Bar,
    #[token(b"^")]
    Caret,
    #[token(b"&&")]
    And,
    #[token(b"||")]
    Or,
    #[token(b"==")]
    #[token(b"!=")]
    Equality,
    #[token(b"<=")]
    #[token(b">=")]
    Comparison,
    #[token(b"=>")]
    Arrow,
    #[token(b"=")]
    Assign,
    #[token(b"-=")]
    MinusAssign,
    #[regex(br"([+*/%&|^]|<<|>>|>>>|\?\?)=")]
    CompoundAssign,
    #[regex(br"\+\+|--")]
    Step,
    /// A line that version control leaves in a merge.
    #[regex(br"<<<<<<< ", rest_of_line)]
    Conflict,
    /// A comment, a string or a character that runs to the end of its line, or of the file.
    #[regex(br"'([^'\\\r\n]|\\[^\r\n])*")]
    Unclosed,
    Unknown,
    /// What lies before the first token and after the last.
    End,
}

impl Kind {
    /// How an error names a token of this kind.
    pub fn describe(self) -> &'static str {
        match self {
            Self::OpenBrace => "`{`",
            Self::CloseBrace => "`}`",
            Self::OpenParen => "`(`",
            Self::CloseParen => "`)`",
            Self::OpenBracket => "`[`",
            Self::CloseBracket => "`]`",
            Self::Semicolon => "`;`",
            Self::Colon => "`:`",
            Self::Arrow => "`=>`",
            Self::Assign => "`=`",
            Self::InterpolatedEnd => "the end of the string",
            Self::End => "the end of the member",
            _ => "another token",
        }
    }
}

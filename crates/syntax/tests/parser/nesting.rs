//! Deep and long code ends in a tree or an error, on a stack of a known size.

use caplint_syntax::{MAX_DEPTH, ParseError};

use crate::parse;

/// A quarter of what the threads of a check have.
const STACK_SIZE: usize = 64 << 20;

/// A statement: its start, what opens a level, the middle, what closes a level, and its end.
type Shape = [&'static str; 5];

const NESTED: [Shape; 37] = [
    ["x = ", "(", "a", ")", ";"],
    ["x = ", "(a, ", "a", ")", ";"],
    ["x = ", "[", "a", "]", ";"],
    ["x = ", "F(", "a", ")", ";"],
    ["x = ", "a[", "a", "]", ";"],
    ["x = ", "a < ", "a", "", ";"],
    ["x = ", "a + ", "a", "", ";"],
    ["x = ", "a ?? ", "a", "", ";"],
    ["x = ", "a = ", "a", "", ";"],
    ["x = ", "a ? b : ", "a", "", ";"],
    ["x = ", "a ? ", "a", " : b", ";"],
    ["x = ", "a ? [0] : ", "a", "", ";"],
    ["x = ", "a ? () => b : ", "a", "", ";"],
    ["x = ", "", "a", "?[0]", ";"],
    ["x = ", "", "a", "?.b()", ";"],
    ["x = ", "T? () => ", "a", "", ";"],
    ["x = a ? [0]", "", "", ".b()", " : c;"],
    ["x = a ? () => b", "", "", ".c()", " : d;"],
    ["x = ", "(T)", "a", "", ";"],
    ["x = ", "!", "a", "", ";"],
    ["x = ", "await ", "a", "", ";"],
    ["x = ", "a => ", "a", "", ";"],
    ["x = ", "() => { return ", "a", "; }", ";"],
    ["x = ", "new T { A = ", "a", " }", ";"],
    ["x = new T ", "{ ", "a", " }", ";"],
    ["x = ", "$\"{", "a", "}\"", ";"],
    ["x = ", "a switch { _ => ", "a", " }", ";"],
    ["x = ", "from a in b select ", "a", "", ";"],
    ["x = from a in b ", "where a ", "select a", "", ";"],
    ["x = a is ", "{ A: ", "1", " }", ";"],
    ["x = a is ", "[", "1", "]", ";"],
    ["var ", "(a, ", "b", ")", " = x;"],
    ["", "(var a, ", "var b", ")", " = x;"],
    ["", "{ ", "", " }", ""],
    ["", "if (a) b(); else ", "b();", "", ""],
    ["", "a: ", ";", "", ""],
    ["", "void L() { ", "", " }", ""],
];

const FLAT: [Shape; 7] = [
    ["x = a is ", "1 + a?[0] or ", "2", "", ";"],
    ["", "a(); ", "", "", ""],
    ["F(", "a < b, ", "c", "", ");"],
    ["F(", "a?[0], ", "c", "", ");"],
    ["x = a is ", "not 1 or ", "2", "", ";"],
    ["x = a switch { ", "1 => b, ", "", "", " };"],
    ["switch (a) { ", "case 1: ", "", "", " }"],
];

fn parse_repeated(shape: Shape, count: u32) -> Result<(), ParseError> {
    let [start, open, middle, close, end] = shape;
    let [open, close] = [open, close].map(|piece| piece.repeat(count as usize));
    let member = format!("void M() {{ {start}{open}{middle}{close}{end} }}");
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
    thread.spawn(move || parse(&member).1.map(drop)).unwrap().join().unwrap()
}

#[test]
fn deep_code_is_parsed_up_to_the_limit() {
    for shape in NESTED {
        assert_eq!(parse_repeated(shape, MAX_DEPTH / 4), Ok(()), "{shape:?}");
        let beyond = parse_repeated(shape, MAX_DEPTH + 1);
        assert!(matches!(beyond, Err(ParseError::TooDeep(_))), "{shape:?}: {beyond:?}");
    }
}

#[test]
fn long_lists_have_no_limit() {
    for shape in FLAT {
        assert_eq!(parse_repeated(shape, MAX_DEPTH + 1), Ok(()), "{shape:?}");
    }
}

#[test]
fn what_is_never_closed_is_an_error() {
    for open in ["(", "[", "<", "A<", "?", "a ? ", "(T)", "a => ", "new T[", "a is (", ".."] {
        assert!(parse_repeated(["x = ", open, "", "", ";"], MAX_DEPTH + 1).is_err(), "{open}");
    }
}

#[test]
fn a_type_that_is_too_deep_is_an_error() {
    for shape in
        [["", "A<", "B", ">", " x;"], ["", "", "A", "[]", " x;"], ["", "(A, ", "B", ")", " x;"]]
    {
        assert_eq!(parse_repeated(shape, 50), Ok(()), "{shape:?}");
        assert!(parse_repeated(shape, MAX_DEPTH + 1).is_err(), "{shape:?}");
    }
}

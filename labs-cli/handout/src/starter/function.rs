//! Blanks the body of a function.

use std::ops::Range;

use labs_course::source::{extent, words};
use syn::visit::Visit;
use syn::{Block, ReceiverKind, ReturnType, Signature};

use super::blanker::{Blanker, INDENT};

impl Blanker<'_> {
    pub fn function(
        &mut self,
        whole: Range<usize>,
        signature: &Signature,
        body: &Block,
        indent: &str,
    ) -> String {
        let is_const = signature.constness.is_some();
        let mut parameters = Parameters { uses: Vec::new() };
        signature
            .inputs
            .iter()
            .for_each(|input| parameters.visit_fn_arg(input));

        let remark = "// Hides the warnings about unused names. Delete it when you start.";
        let mut lines = match &parameters.uses[..] {
            [] => Vec::new(),
            [one] => vec![format!("let _ = {one}; {remark}")],
            many => vec![format!("let _ = ({}); {remark}", many.join(", "))],
        };
        let name = &signature.ident;
        // A `const fn` cannot format a message.
        let gap = match is_const {
            true => "todo!()".into(),
            false => format!("todo!(\"not started: write `{name}` in {}\")", self.path),
        };
        match &signature.output {
            ReturnType::Type(_, output)
                if words(&self.source[extent(output)]).contains(&"impl") =>
            {
                match self.stand_in(output) {
                    Some(concrete) => lines.extend([
                        "// The type after `as` is here only so that the starter compiles. Yours may differ."
                            .into(),
                        "#[allow(unreachable_code)]".into(),
                        format!("return {gap} as {concrete};"),
                    ]),
                    None => self.cannot_blank(
                        output,
                        &format!("no known type can replace the `impl` that `{name}` returns"),
                    ),
                }
            }
            _ => lines.push(gap),
        }
        self.with_body(whole, body, &lines, indent)
    }

    /// A `todo!` in `drop` would run while a failed test unwinds, and abort it with no message.
    pub fn destructor(&self, whole: Range<usize>, body: &Block, indent: &str) -> String {
        self.with_body(whole, body, &["// Your clean-up goes here.".into()], indent)
    }

    fn with_body(
        &self,
        whole: Range<usize>,
        body: &Block,
        lines: &[String],
        indent: &str,
    ) -> String {
        let mut text = self.text(whole.start..extent(body).start + 1);
        for line in lines {
            text += &format!("\n{indent}{INDENT}{line}");
        }
        format!("{text}\n{indent}}}")
    }
}

/// A use of each name that the parameters bind, such that the compiler warns of none.
struct Parameters {
    uses: Vec<String>,
}

impl Visit<'_> for Parameters {
    fn visit_pat_ident(&mut self, name: &syn::PatIdent) {
        let way = match name.mutability {
            Some(_) if name.by_ref.is_none() => "&mut ",
            // To move it is an error in a `const fn`, and under the lint `let_underscore_drop`.
            _ => "&",
        };
        self.uses.push(format!("{way}{}", name.ident));
    }

    fn visit_receiver(&mut self, receiver: &syn::Receiver) {
        if receiver.mutability.is_some() && !matches!(receiver.kind, ReceiverKind::Reference(..)) {
            self.uses.push("&mut self".into());
        }
    }
}

//! One file per rule.

mod closure_allocation;
mod disposed_capture;
mod implicit_capture;
mod lambda_unsubscribe;
mod lazy_write;
mod loop_capture;
mod modified_capture;
mod racy_capture;
pub(crate) mod unchecked_code;

use caplint_analysis::Change;

use caplint_syntax::Language;

use crate::Rule;
use crate::context::Context;

pub(crate) fn check(context: &mut Context) {
    lambda_unsubscribe::check(context);
    let analysis = context.analysis;
    let file = analysis.resolver.project.file(analysis.resolver.member.id.file);
    // The variables of a script are fields, so its closure classes are not those of a program.
    if (context.wants(Rule::ImplicitCapture) || context.wants(Rule::ClosureAllocation))
        && file.language() != Language::Script
    {
        for &root in &analysis.tree.roots {
            let conversion =
                caplint_lowering::convert(&analysis.resolver, root, Default::default());
            implicit_capture::check(context, &conversion);
            closure_allocation::check(context, &conversion);
        }
    }
    for variable in context.captured() {
        if variable.mentions.iter().all(|mention| mention.change == Change::None)
            && !context.analysis.changes_implicitly(variable.id)
        {
            continue;
        }
        // CAP002 leaves alone what CAP001 has found, so it needs that rule to have run.
        if context.wants(Rule::LoopCapture) || context.wants(Rule::ModifiedCapture) {
            loop_capture::check(context, &variable);
            modified_capture::check(context, &variable);
        }
        if context.wants(Rule::DisposedCapture) {
            disposed_capture::check(context, &variable);
        }
        if context.wants(Rule::RacyCapture) {
            racy_capture::check(context, &variable);
        }
        if context.wants(Rule::LazyWrite) {
            lazy_write::check(context, &variable);
        }
    }
}

//! The page of a kernel that has source, in a browser.

use super::with_source;

const KERNEL: &str = include_str!("hints/dependent-loads.hip");
const SCRIPT: &str = include_str!("page.js");

#[test]
fn a_run_leads_from_the_answer_to_the_code() {
    let Some(folder) = with_source("k.hip", KERNEL) else { return };
    folder.run("run k.hip --groups 48 --block 64 --report out").expect(0);
    folder.browse("out/index.html", SCRIPT);
}

#[test]
fn a_comparison_leads_with_what_changed() {
    let Some(folder) = with_source("a.hip", KERNEL) else { return };
    let folder = folder.with("b.hip", format!("#define CURED\n{KERNEL}"));
    folder.run("compare a.hip b.hip --groups 48 --block 64 --report out").expect(0);
    folder.browse("out/index.html", SCRIPT);
}

#[test]
fn a_long_listing_is_laid_out_only_where_it_is_read() {
    let work = "v_add_nc_u32 v1, v0, v0\n".repeat(20_000);
    let text = format!("{work}global_load_b32 v2, v0, s[0:1]\ns_waitcnt vmcnt(0)\nv_add_nc_u32 v1, v2, v1\n");
    let folder = super::Folder::new().with("lengthy.s", text);
    folder.run("run lengthy.s --report out").expect(0);
    folder.browse("out/index.html", SCRIPT);
}

use wavesim_transforms::{Input, Pass, apply};

use crate::support::fragment;

#[test]
fn a_list_of_passes_reads_back_as_it_prints() {
    let text = "split-ds2:order=low-first,schedule:vopd-guard=any-path:vopd=off,coalesce:shared-half=merge,\
                dead-lanes:masks=by-slot,overlap-loads:vgprs=12,tighten-waits";
    let printed: Vec<_> = Pass::parse_list(text).unwrap().iter().map(Pass::to_string).collect();
    assert_eq!(printed.join(","), text);
    assert_eq!(Pass::parse_list(" split-ds2 : order = address-last , "), Ok(vec![Pass::ALL[0]]));
}

#[test]
fn mistakes_are_explained() {
    let cases = [
        ("shedule", "`shedule` is not a pass; did you mean `schedule`?"),
        ("schedule:guard=off", "`guard` is not an option of `schedule`; choose from vopd-guard, vopd"),
        ("split-ds2:order=low_first", "`low_first` is not a value of `order`; did you mean `low-first`?"),
        ("tighten-waits:vgprs=4", "`vgprs` is not an option of `tighten-waits`; it has none"),
        ("overlap-loads:vgprs=0", "`vgprs` takes a number from 1 to 256, not `0`"),
        ("schedule:vopd", "`vopd` in `schedule:vopd` is not of the form OPTION=VALUE"),
        ("schedule:vopd=on:vopd=off", "`vopd` is given twice in `schedule:vopd=on:vopd=off`"),
    ];
    for (text, message) in cases {
        assert_eq!(Pass::parse_list(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_pass_over_virtual_registers_refuses_assembly() {
    let error = apply(Input::Program(&fragment("s_nop 0")), &Pass::parse_list("coalesce").unwrap()).unwrap_err();
    assert!(error.to_string().contains("-stop-before=register-coalescer"), "{error}");
}

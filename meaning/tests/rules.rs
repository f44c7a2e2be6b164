//! What the host cannot show: where the IR has poison, undefined behaviour, a race, or lanes that see each other.

use wavesim_llvm::ir::Module;
use wavesim_meaning::{ImplicitInputs, Invocation, Scalar, StopKind, run};

/// Runs instructions that compute `%r` in four lanes, and describes its value in each.
fn outcome(body: &str) -> Result<String, StopKind> {
    let text = format!(
        "define i32 @f() {{\nentry:\n%lane = call i32 @llvm.amdgcn.workitem.id.x()\n{}\nret i32 %r\n}}\n@g = addrspace(1) global i32 0",
        body.replace("; ", "\n")
    );
    let module = Module::parse(&text);
    let single = Invocation::single(&module, module.function("f").unwrap(), Vec::new());
    let implicit = ImplicitInputs { item_ids: Some((0..4).map(|x| [x, 0, 0]).collect()), ..single.implicit.clone() };
    let invocation = Invocation { block: [4, 1, 1], active: 0xf, implicit, ..single };
    let mut results = run(&invocation, || ()).0.map_err(|stop| stop.kind)?.results;
    results.sort_by_key(|(item, ..)| *item);
    let show = |scalar: &Scalar| match scalar.to_u64() {
        Some(value) => value.to_string(),
        None => if *scalar == Scalar::Poison { "poison" } else { "open" }.into(),
    };
    Ok(results.iter().map(|(.., value)| show(&value[0])).collect::<Vec<_>>().join(" "))
}

#[test]
fn poison_comes_of_broken_promises_and_stops_at_freeze_and_select() {
    let cases = [
        ("%r = sub nuw i32 %lane, 2", "poison poison 0 1"),
        ("%r = add nsw i32 %lane, 2147483646", "2147483646 2147483647 poison poison"),
        ("%n = add i32 %lane, 30; %r = lshr i32 -1, %n", "3 1 poison poison"),
        ("%r = lshr exact i32 %lane, 1", "0 poison 1 poison"),
        ("%r = or disjoint i32 %lane, 2", "2 3 poison poison"),
        ("%r = call i32 @llvm.cttz.i32(i32 %lane, i1 true)", "poison 0 1 0"),
        ("%r = extractelement <2 x i32> <i32 5, i32 6>, i32 %lane", "5 6 poison poison"),
        ("%p = sub nuw i32 %lane, 2; %r = freeze i32 %p", "open open 0 1"),
        ("%p = sub nuw i32 %lane, 1; %c = icmp eq i32 %lane, 0; %r = select i1 %c, i32 9, i32 %p", "9 0 1 2"),
        ("%m = mul i32 %lane, 255; %r = and i32 undef, %m", "0 open open open"),
        ("%f = uitofp i32 %lane to float; %q = fdiv nnan float %f, %f; %r = fptoui float %q to i32", "poison 1 1 1"),
    ];
    for (body, wanted) in cases {
        assert_eq!(outcome(body).as_deref(), Ok(wanted), "{body}");
    }
}

#[test]
fn a_run_without_one_result_says_why() {
    let cases = [
        ("%r = udiv i32 1, %lane", StopKind::Undefined),
        ("%r = sdiv i32 -2147483648, -1", StopKind::Undefined),
        ("%r = add i32 0, 0; br i1 poison, label %a, label %a; a:", StopKind::Undefined),
        ("%p = alloca i16, addrspace(5); %r = load i32, ptr addrspace(5) %p, align 2", StopKind::Undefined),
        ("%r = add i32 0, 0; store i32 %lane, ptr addrspace(1) @g", StopKind::Race),
        ("%r = add i32 0, 0; br i1 undef, label %a, label %a; a:", StopKind::Undecided),
        ("%r = call i32 @llvm.amdgcn.s.getreg(i32 1)", StopKind::Unknown),
        ("%r = add i32 0, 0; call void @llvm.amdgcn.init.exec(i64 1)", StopKind::Unknown),
        ("%r = add i32 0, 0; br label %a; a:; br i1 true, label %a, label %b; b:", StopKind::Budget),
    ];
    for (body, wanted) in cases {
        assert_eq!(outcome(body), Err(wanted), "{body}");
    }
}

#[test]
fn lanes_see_those_that_took_the_same_path() {
    let in_arm = |call: &str| {
        let arms =
            format!("%odd = trunc i32 %lane to i1; br i1 %odd, label %arm, label %join; arm:; %v = call i32 {call}");
        outcome(&format!("{arms}; br label %join; join:; %r = phi i32 [ %v, %arm ], [ 99, %entry ]")).unwrap()
    };
    assert_eq!(in_arm("@llvm.amdgcn.ballot.i32(i1 true)"), "99 10 99 10");
    assert_eq!(in_arm("@llvm.amdgcn.readfirstlane.i32(i32 %lane)"), "99 1 99 1");
    assert_eq!(in_arm("@llvm.amdgcn.readlane.i32(i32 %lane, i32 2)"), "99 open 99 open");
    let in_loop = "br label %loop; loop:; %trip = phi i32 [ 0, %entry ], [ %next, %loop ]; %next = add i32 %trip, 1; \
        %r = call i32 @llvm.amdgcn.ballot.i32(i1 true); %last = icmp eq i32 %trip, %lane; \
        br i1 %last, label %exit, label %loop; exit:";
    assert_eq!(outcome(in_loop).unwrap(), "15 14 12 8");
}

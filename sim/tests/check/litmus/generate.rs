//! The litmus tests, as LLVM IR.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    MessagePassing,
    StoreBuffering,
    Lock,
    Ticket,
    LastBlock,
    Chain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordering {
    AcquireRelease,
    Fences,
    SeqCst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Flat,
    Lds,
}

/// Three parties run it: the waves of one workgroup, or at agent scope three workgroups of one wave.
#[derive(Clone, Copy, Debug)]
pub struct Litmus {
    pub pattern: Pattern,
    pub ordering: Ordering,
    pub is_agent_scope: bool,
    pub data: Space,
    pub flags: Space,
    pub lanes: u32,
    pub is_cu_mode: bool,
}

pub fn all() -> Vec<Litmus> {
    use {Ordering::*, Pattern::*, Space::*};
    let in_group = [Global, Flat, Lds].into_iter().flat_map(|data| [(false, data, Global), (false, data, Lds)]);
    let on_agent = [Global, Flat].into_iter().flat_map(|data| [(true, data, Global), (true, data, Flat)]);
    let mut tests = Vec::new();
    for (is_agent_scope, data, flags) in in_group.chain(on_agent) {
        for pattern in [MessagePassing, StoreBuffering, Lock, Ticket, LastBlock, Chain] {
            for ordering in [AcquireRelease, Fences, SeqCst] {
                for (lanes, is_cu_mode) in [(32, false), (32, true), (64, false), (64, true)] {
                    tests.push(Litmus { pattern, ordering, is_agent_scope, data, flags, lanes, is_cu_mode });
                }
            }
        }
    }
    tests
}

/// Writes the IR of one test. Only the first lane of each party does anything.
struct Writer {
    litmus: Litmus,
    text: String,
    values: u32,
}

impl Writer {
    fn value(&mut self, instruction: String) -> String {
        self.values += 1;
        self.text += &format!("  %v{} = {instruction}\n", self.values);
        format!("%v{}", self.values)
    }

    fn line(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }

    fn label(&mut self) -> String {
        self.values += 1;
        format!("b{}", self.values)
    }

    /// A typed pointer to a dword. Adding the lane keeps it divergent, so that no load becomes a scalar one.
    fn pointer(&mut self, space: Space, dword: &str) -> String {
        let (kind, base) = match space {
            Space::Global => ("ptr addrspace(1)", "%global"),
            Space::Flat => ("ptr", "%flat"),
            Space::Lds => ("ptr addrspace(3)", "@lds"),
        };
        let index = self.value(format!("add i32 {dword}, %lane"));
        format!("{kind} {}", self.value(format!("getelementptr i32, {kind} {base}, i32 {index}")))
    }

    fn order(&self, order: &str) -> String {
        format!("syncscope(\"{}\") {order}", if self.litmus.is_agent_scope { "agent" } else { "workgroup" })
    }

    /// The ordering for an operation that needs `order`.
    fn strength(&self, order: &str) -> String {
        self.order(match self.litmus.ordering {
            Ordering::AcquireRelease => order,
            Ordering::Fences => "monotonic",
            Ordering::SeqCst => "seq_cst",
        })
    }

    fn fence(&mut self, order: &str) {
        if self.litmus.ordering == Ordering::Fences {
            self.line(format!("fence {}", self.order(order)));
        }
    }

    fn flag(&mut self, number: u32) -> String {
        self.pointer(self.litmus.flags, &(64 + 32 * number).to_string())
    }

    fn read_flag(&mut self, number: u32) -> String {
        let flag = self.flag(number);
        self.value(format!("load atomic i32, {flag} {}, align 4", self.strength("acquire")))
    }

    fn signal(&mut self, number: u32, value: &str) {
        let flag = self.flag(number);
        self.fence("release");
        self.line(format!("store atomic i32 {value}, {flag} {}, align 4", self.strength("release")));
    }

    /// Repeats `attempt` until its result is true.
    fn spin(&mut self, attempt: impl FnOnce(&mut Self) -> String) {
        let (again, done) = (self.label(), self.label());
        self.line(format!("br label %{again}\n{again}:"));
        let has_succeeded = attempt(self);
        self.line(format!("br i1 {has_succeeded}, label %{done}, label %{again}\n{done}:"));
        self.fence("acquire");
    }

    fn wait_for(&mut self, number: u32, value: &str) {
        self.spin(|writer| {
            let seen = writer.read_flag(number);
            writer.value(format!("icmp eq i32 {seen}, {value}"))
        });
    }

    fn only_if(&mut self, value: &str, is: u32, body: impl FnOnce(&mut Self)) {
        let (then, done) = (self.label(), self.label());
        let holds = self.value(format!("icmp eq i32 {value}, {is}"));
        self.line(format!("br i1 {holds}, label %{then}, label %{done}\n{then}:"));
        body(self);
        self.line(format!("br label %{done}\n{done}:"));
    }

    fn load(&mut self, dword: &str) -> String {
        let data = self.pointer(self.litmus.data, dword);
        self.value(format!("load i32, {data}"))
    }

    fn store(&mut self, dword: &str, value: &str) {
        let data = self.pointer(self.litmus.data, dword);
        self.line(format!("store i32 {value}, {data}"));
    }

    fn output(&mut self, value: &str) {
        let dword = self.value("add i32 %who, 256".into());
        let out = self.pointer(Space::Global, &dword);
        self.line(format!("store i32 {value}, {out}"));
    }

    fn count(&mut self) -> String {
        let old = self.load("0");
        let new = self.value(format!("add i32 {old}, 1"));
        self.store("0", &new);
        new
    }

    fn send(&mut self) {
        self.store("0", "42");
        self.signal(0, "1");
    }

    fn receive(&mut self, flag: u32) {
        self.wait_for(flag, "1");
        let data = self.load("0");
        self.output(&data);
    }

    fn pattern(&mut self) {
        match self.litmus.pattern {
            Pattern::MessagePassing => {
                self.only_if("%who", 0, Self::send);
                self.only_if("%who", 1, |writer| writer.receive(0));
            }
            Pattern::Chain => {
                self.only_if("%who", 0, Self::send);
                self.only_if("%who", 1, |writer| {
                    writer.wait_for(0, "1");
                    writer.signal(1, "1");
                });
                self.only_if("%who", 2, |writer| writer.receive(1));
            }
            Pattern::StoreBuffering => (0..2).for_each(|party| {
                self.only_if("%who", party, |writer| {
                    writer.signal(party, "1");
                    writer.fence("seq_cst");
                    let seen = writer.read_flag(1 - party);
                    writer.output(&seen);
                });
            }),
            Pattern::Lock => {
                self.spin(|writer| {
                    let (lock, order) = (writer.flag(0), writer.strength("acquire"));
                    let pair = writer.value(format!("cmpxchg {lock}, i32 0, i32 1 {order} monotonic"));
                    writer.value(format!("extractvalue {{ i32, i1 }} {pair}, 1"))
                });
                let count = self.count();
                self.signal(0, "0");
                self.output(&count);
            }
            Pattern::Ticket => {
                let next = self.flag(1);
                let ticket = self.value(format!("atomicrmw add {next}, i32 1 {}", self.order("monotonic")));
                self.wait_for(0, &ticket);
                let count = self.count();
                let following = self.value(format!("add i32 {ticket}, 1"));
                self.signal(0, &following);
                self.output(&count);
            }
            Pattern::LastBlock => {
                self.store("%who", "7");
                self.fence("release");
                let counter = self.flag(0);
                let arrived = self.value(format!("atomicrmw add {counter}, i32 1 {}", self.strength("acq_rel")));
                self.fence("acquire");
                self.only_if(&arrived, 2, |writer| {
                    let [first, second] = ["0", "1"].map(|dword| writer.load(dword));
                    let sum = writer.value(format!("add i32 {first}, {second}"));
                    writer.output(&sum);
                });
            }
        }
    }
}

impl Litmus {
    pub fn ir(&self, name: &str) -> String {
        let mut writer = Writer { litmus: *self, text: String::new(), values: 0 };
        writer.only_if("%spare", 0, Writer::pattern);
        let who = match self.is_agent_scope {
            true => "call i32 @llvm.amdgcn.workgroup.id.x()".to_owned(),
            false => "call i32 @llvm.amdgcn.readfirstlane.i32(i32 %wave)".to_owned(),
        };
        let (lanes, mode) = (self.lanes, if self.is_cu_mode { '+' } else { '-' });
        format!(
            "define amdgpu_kernel void @{name}(ptr addrspace(1) %global, i64 %address) \
             \"target-features\"=\"+wavefrontsize{lanes},{mode}cumode\" {{
              %flat = inttoptr i64 %address to ptr
              %item = call i32 @llvm.amdgcn.workitem.id.x()
              %spare = urem i32 %item, {lanes}
              %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
              %wave = udiv i32 %item, {lanes}
              %who = {who}\n{}  ret void\n}}\n",
            writer.text
        )
    }
}

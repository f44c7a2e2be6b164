//! The values of constants, and the objects behind the names of variables and functions.

use smallvec::smallvec;
use wavesim_llvm::ir::{Operand, ScalarType, Type, Value as Constant, Variable};

use super::Interpreter;
use super::schedule::is_within_limits;
use crate::memory::Object;
use crate::outcome::{Result, Stop, StopKind};
use crate::value::{Address, Scalar, Value, scalar_types};

/// The most aliases that are followed to reach a variable.
const LONGEST_CHAIN: usize = 16;

impl<'m> Interpreter<'m, '_> {
    pub(super) fn constant(&mut self, constant: &'m Operand) -> Result<Value> {
        let Operand { ty, value } = constant;
        if ty.element().is_none() && !is_within_limits(ty) || ty.scalar_count() > u64::from(u16::MAX) {
            return Err(Stop::unknown("a constant of this size"));
        }
        let each = |scalar: fn(u32) -> Scalar| scalar_types(ty).into_iter().map(|ty| scalar(ty.bits())).collect();
        let width = ty.element().map_or(0, ScalarType::bits);
        Ok(match value {
            Constant::Bits(bits) => smallvec![Scalar::new(width, bits.clone())],
            Constant::Zero => each(|width| Scalar::new(width, 0_u32)),
            Constant::Undef => each(Scalar::any),
            Constant::Poison => each(|_| Scalar::Poison),
            Constant::Bytes(bytes) => bytes.iter().map(|&byte| Scalar::new(8, byte)).collect(),
            Constant::Splat(element) => smallvec![self.constant(element)?.remove(0); ty.scalar_count() as usize],
            Constant::Aggregate(members) => self.constants(members)?.into_iter().flatten().collect(),
            Constant::Expression(expression) => {
                let operands = self.constants(&expression.operands)?;
                self.evaluate(expression, &operands.iter().collect::<Vec<_>>(), self.invocation.liberties)?
            }
            Constant::Global(name) => smallvec![self.address_of(name, width)?],
            Constant::Metadata(_) | Constant::InlineAsm { .. } => Value::new(),
            Constant::Local(_) => return Err(Stop::unknown("a local value within a constant")),
        })
    }

    fn constants(&mut self, constants: &'m [Operand]) -> Result<Vec<Value>> {
        constants.iter().map(|constant| self.constant(constant)).collect()
    }

    fn address_of(&mut self, name: &'m str, width: u32) -> Result<Scalar> {
        let module = self.invocation.module;
        let aliased = |name: &&'m str| match module.variable(name)? {
            Variable { is_alias: true, initializer: Some(Operand { value: Constant::Global(other), .. }), .. } => {
                Some(other.as_str())
            }
            _ => None,
        };
        let name = std::iter::successors(Some(name), aliased).take(LONGEST_CHAIN).last().unwrap_or(name);
        let address = match (self.symbols.get(name), module.variable(name)) {
            (Some(&address), _) => address,
            (_, Some(Variable { is_alias: true, .. })) => {
                return Err(Stop::unknown(format_args!("the alias `@{name}`")));
            }
            (_, Some(Variable { is_available_externally: true, .. })) => {
                return Err(Stop::unknown(format_args!("the `available_externally` variable `@{name}`")));
            }
            (_, Some(variable)) if variable.initializer.is_none() && variable.address_space != 3 => {
                let address = self.memory.environment.address_of(name);
                return Ok(address.map_or_else(|| Scalar::any(width), |address| Scalar::new(width, address)));
            }
            (_, Some(variable)) => self.add_variable(variable)?,
            (_, None) if module.function(name).is_some() => {
                let name = Some(name.to_owned());
                self.memory.allocate(Object { name, is_constant: true, ..Object::default() }, 1)
            }
            (_, None) => {
                let why =
                    module.error_in(name).map_or("is not declared".into(), |error| format!("cannot be read: {error}"));
                return Err(Stop::new(StopKind::Unknown, format!("uses `@{name}`, which {why}")));
            }
        };
        self.symbols.insert(name, address);
        Ok(Scalar::Address(Address { width, ..address }))
    }

    fn add_variable(&mut self, variable: &'m Variable) -> Result<Address> {
        let &Variable { ref name, address_space, is_constant, .. } = variable;
        let (mut size, natural) =
            variable.ty.layout().ok_or_else(|| Stop::unknown(format_args!("the type of `@{name}`")))?;
        if address_space == 3 && !self.invocation.function.is_kernel() {
            return Err(Stop::new(StopKind::Unknown, format!("uses `@{name}`, and only a kernel can allocate LDS")));
        }
        if address_space == 3 && size == 0 {
            // All such variables lie at the start of the LDS that the launch adds.
            let is_dynamic = |other: &&Variable| other.address_space == 3 && other.ty.scalar_count() == 0;
            let mut others = self.invocation.module.variables().filter(is_dynamic);
            if let Some(&shared) = others.find_map(|other| self.symbols.get(&*other.name)) {
                return Ok(shared);
            }
            size = self.invocation.implicit.dynamic_lds_bytes.into();
        }
        // A variable that states no alignment gets the preferred one, which is 16 if it is larger than that.
        let align = variable.align.unwrap_or(if size > 16 && address_space != 3 { natural.max(16) } else { natural });
        let initializer = variable.initializer.as_ref().filter(|_| address_space != 3);
        let is_zeroed = initializer.is_some_and(|initializer| initializer.value == Constant::Zero);
        let object = Object { name: Some(name.clone()), size, address_space, is_constant, is_zeroed, is_dead: false };
        let address = self.memory.allocate(object, align);
        // The initializer may hold the variable's own address.
        self.symbols.insert(name, address);
        if let Some(initializer) = initializer.filter(|_| !is_zeroed) {
            self.initialise(address, initializer)?;
        }
        Ok(address)
    }

    /// An array is stored member by member, since a table may be larger than a value can be.
    fn initialise(&mut self, address: Address, constant: &'m Operand) -> Result<()> {
        match (&constant.value, &constant.ty) {
            (Constant::Undef, _) => Ok(()),
            (Constant::Aggregate(members), Type::Array(_, element)) => {
                let size = element.layout().map_or(0, |(size, _)| size as i64);
                let offsets = (0..).map(|index| address.offset + index * size);
                offsets
                    .zip(members)
                    .try_for_each(|(offset, member)| self.initialise(Address { offset, ..address }, member))
            }
            _ => {
                let value = self.constant(constant)?;
                self.spend(value.len() as u64)?;
                self.memory.initialise(address, &constant.ty, &value)
            }
        }
    }
}

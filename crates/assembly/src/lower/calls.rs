//! Calls. Most become a call in the graph; those that stand for a piece of C# become that piece.

use caplint_flow::{Act, Flavor, Instruction, Slot, Storing};

use super::values::{Kind, Value};
use super::{Builder, CallSpot, Part, Spot, captured_by};
use crate::MethodDef;
use crate::assembly::without_arity;
use crate::read::{Action, Op, Result, Signature, Token};

struct Call<'a> {
    token: Token,
    owner: &'a str,
    name: &'a str,
    /// It is a method of the base class library.
    is_system: bool,
    own: Option<MethodDef<'a>>,
    receiver: Option<Value>,
    arguments: Vec<Value>,
}

impl<'a> Builder<'a> {
    pub(super) fn call(&mut self, op: &Op, next: Option<&Op>) -> Result<Option<Value>> {
        let (assembly, action) = (self.assembly, op.code.action);
        let (token, signature) = match action {
            Action::CallIndirect => {
                self.pop()?;
                (Token::default(), assembly.metadata.blob(op.token(), 0))
            }
            _ => (op.token(), assembly.member(op.token()).signature),
        };
        let (member, signature) = (assembly.member(token), Signature::parse(signature)?);
        let mut arguments =
            signature.parameters.iter().map(|_| self.pop()).collect::<Result<Vec<_>>>()?;
        arguments.reverse();
        let call = Call {
            token,
            owner: without_arity(assembly.type_name(member.owner)),
            name: member.name,
            is_system: assembly.namespace(member.owner).split('.').next() == Some("System"),
            own: assembly.own_method(token),
            receiver: (signature.has_this && action != Action::New)
                .then(|| self.pop())
                .transpose()?,
            arguments,
        };
        let spot = CallSpot {
            is_virtual: action == Action::CallVirtual,
            result_is_used: !signature.result.is_void()
                && next.is_none_or(|op| op.code.name != "pop"),
            ..CallSpot::default()
        };
        if action == Action::New {
            return Ok(Some(self.construct(call, spot)));
        }
        let result = (self.state_machine_call(&call))
            .or_else(|| self.intrinsic(&call))
            .or_else(|| self.accessor(&call, action))
            .unwrap_or_else(|| self.ordinary(call, spot));
        let is_number = signature.result.is_plain() && !matches!(result.kind, Kind::State(_));
        Ok((!signature.result.is_void()).then_some(if is_number {
            Value::default()
        } else {
            result
        }))
    }

    fn construct(&mut self, mut call: Call<'a>, spot: CallSpot) -> Value {
        if call.own.is_some_and(|method| method.owner().is_environment()) {
            return Value::default();
        }
        let to = self.temporary();
        if let [target, Value { kind: Kind::Function(function), .. }] = call.arguments[..] {
            let mut captures =
                self.assembly.own_method(function).map(captured_by).unwrap_or_default();
            let own = self.assembly.own_method(function);
            let is_lambda = own.is_some_and(|method| method.owner().is_environment());
            captures.extend(if is_lambda { Some(Slot::This) } else { target.slot });
            let site = self.site(Spot::Call(CallSpot { method: function, ..CallSpot::default() }));
            self.emit_at(Instruction::Closure { to, function: site.0, captures }, site);
            return Value { kind: Kind::Delegate(function), ..Value::of(to) };
        }
        self.emit(Instruction::Fresh { to });
        call.receiver = Some(Value::of(to));
        self.ordinary(call, spot)
    }

    fn ordinary(&mut self, call: Call, spot: CallSpot) -> Value {
        let captured = call.own.map(captured_by).unwrap_or_default();
        let is_nested = call.own.is_some_and(|method| !method.environments().is_empty());
        let receiver =
            if is_nested { Some(Slot::This) } else { call.receiver.and_then(|value| value.slot) };
        let to = receiver.filter(|_| call.name == ".ctor").unwrap_or_else(|| self.temporary());
        let written = call.arguments.iter().map(|value| value.slot);
        let arguments = written.chain(captured.iter().copied().map(Some)).collect();
        let site = self.site(Spot::Call(CallSpot {
            method: call.token,
            receiver: call.receiver.and_then(|value| value.field),
            callback: call.receiver.iter().chain(&call.arguments).find_map(|value| {
                match value.kind {
                    Kind::Delegate(function) => Some(function),
                    _ => None,
                }
            }),
            written: call.arguments.len() as u32,
            captured,
            ..spot
        }));
        self.emit_at(Instruction::Call { to, receiver, arguments }, site);
        for &address in call.arguments.iter().filter(|value| matches!(value.kind, Kind::Inside(_)))
        {
            self.store_at(address, address, Storing::Add);
        }
        let is_event = call.owner.contains("Event") || call.owner == "WaitHandle";
        let is_signal = call.receiver.is_some_and(|value| value.kind == Kind::Signal);
        match call.name {
            "Wait" | "WaitOne" | "GetAwaiter" if is_signal || is_event && call.is_system => {
                self.block()
            }
            "ConfigureAwait" if is_signal => self.block(),
            _ => {}
        }
        Value::of(to)
    }

    fn block(&mut self) {
        self.emit(Instruction::Operate(Act::Wait, Slot::This));
    }

    /// The calls by which a state machine awaits and returns.
    fn state_machine_call(&mut self, call: &Call) -> Option<Value> {
        if self.flavor == Flavor::Plain {
            return None;
        }
        let is_awaiter = call.owner.contains("Await") && self.part == Part::MoveNext;
        let is_builder =
            call.owner.ends_with("MethodBuilder") || call.owner == "ManualResetValueTaskSourceCore";
        let receiver = call.receiver.unwrap_or_default();
        match call.name {
            _ if self.part == Part::Stub => {}
            "get_IsCompleted" if is_awaiter => return Some(Value::known(Kind::State(1))),
            "GetResult" if is_awaiter => {
                let to = self.temporary();
                self.emit(Instruction::Await { to, from: receiver.slot });
                return Some(Value::of(to));
            }
            "GetAwaiter" | "ConfigureAwait" if receiver.kind == Kind::Signal => {
                self.emit(Instruction::Await { to: Slot::Temporary(0), from: None });
                self.block();
            }
            "GetAwaiter" => return Some(call.arguments.first().unwrap_or(&receiver).plain()),
            "SetResult" if is_builder => {
                let result = call.arguments.first().and_then(|value| value.slot);
                if let Some(slot) = result {
                    self.emit(Instruction::Return(slot));
                }
            }
            "SetException" if is_builder => self.open.clear(),
            _ if is_builder => {}
            _ => return None,
        }
        Some(Value::default())
    }

    /// Methods of the base class library that work on addresses, or that `foreach` and events use.
    fn intrinsic(&mut self, call: &Call) -> Option<Value> {
        if !call.is_system && call.owner != "<PrivateImplementationDetails>" {
            return None;
        }
        let receiver = call.receiver.unwrap_or_default();
        Some(match (call.owner, call.name, &call.arguments[..]) {
            ("Unsafe", "As" | "AsRef" | "Add" | "BitCast", &[value, ..]) => value,
            // The compiler builds a `params` span or a collection expression from these.
            (_, "InlineArrayElementRef" | "InlineArrayFirstElementRef", &[buffer, ..]) => {
                self.element_address(buffer)
            }
            ("Span", "get_Item", _) => self.element_address(receiver),
            (_, "InlineArrayAsSpan" | "InlineArrayAsReadOnlySpan" | "AsSpan", &[items, ..])
            | ("Span" | "ReadOnlySpan", "op_Implicit", &[items]) => items.plain(),
            ("Volatile", "Read", &[address]) => address.plain(),
            (
                "Interlocked" | "Volatile",
                "Exchange" | "CompareExchange" | "Write",
                &[address, value, ..],
            ) => {
                let old = self.copy(address.plain());
                self.store_at(address, value, Storing::Replace);
                old
            }
            ("Delegate", "Remove" | "RemoveAll", &[all, one]) => {
                if let Some(value) = one.slot {
                    self.emit(Instruction::Unsubscribe { value });
                }
                all
            }
            ("Delegate", "GetInvocationList", []) => {
                let to = self.temporary();
                self.emit(Instruction::Fresh { to });
                self.store(Some(to), None, receiver, Storing::Add);
                Value::of(to)
            }
            (_, "GetEnumerator" | "GetAsyncEnumerator", _) if call.receiver.is_some() => {
                receiver.plain()
            }
            (_, "MoveNext" | "MoveNextAsync", []) if call.owner.ends_with("Enumerator") => {
                let to = self.temporary();
                if let Some(from) = receiver.slot {
                    self.emit(Instruction::Enumerate { to, from });
                }
                Value::default()
            }
            ("TaskCompletionSource", "get_Task", []) => {
                Value { kind: Kind::Signal, ..self.load(receiver.slot, Some("Task")) }
            }
            (_, "get_Result", []) if receiver.kind == Kind::Signal => {
                self.block();
                Value::default()
            }
            (_, "get_Item", _) => self.load(receiver.slot, None),
            (_, "set_Item", &[.., value]) => {
                self.store(receiver.slot, None, value, Storing::Add);
                Value::default()
            }
            (_, name, []) if name.starts_with("get_") && call.receiver.is_some() => Value {
                field: Some(call.token),
                ..self.load(receiver.slot, name.strip_prefix("get_"))
            },
            (_, name, &[value]) if name.starts_with("set_") => {
                self.store(receiver.slot, Some(call.token), value, Storing::Replace);
                Value::default()
            }
            _ => return None,
        })
    }

    /// A property that only returns a field is that field, so that `Items.Add(x)` changes `this`.
    fn accessor(&mut self, call: &Call, action: Action) -> Option<Value> {
        let is_getter = call.name.starts_with("get_") && call.arguments.is_empty();
        let getter = call
            .own
            .filter(|own| is_getter && !(own.is_overridable() && action == Action::CallVirtual))?;
        let body = getter.body().ok()??;
        let is_noise = |op: &&Op| {
            use Action::*;
            matches!(
                op.code.action,
                Nothing | LoadArgument | StoreLocal | LoadLocal | Jump | Return
            )
        };
        let mut ops = body.ops.iter().filter(|op| !is_noise(op));
        let (Some(load), None) = (ops.next(), ops.next()) else { return None };
        match load.code.action {
            Action::LoadField => Some(self.load_field(call.receiver?.slot, load.token(), false)),
            Action::LoadStatic => Some(self.load_field(Some(Slot::World), load.token(), false)),
            _ => None,
        }
    }
}

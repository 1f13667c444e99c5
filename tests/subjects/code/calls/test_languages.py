from tests.subjects.code.calls.edges import expect_calls, pairs


def test_python(tree):
    tree.add("""
        == src/shop/__init__.py
        from .cart import Cart as Basket
        from .tax import *
        from . import tax
        == src/shop/tax.py
        def rate(): ...
        def shadowed(): ...
        == src/shop/json.py
        def dumps(): ...
        == src/shop/cart.py
        import json
        from contextlib import contextmanager
        from typing import Generic, Iterator, Protocol, TypeVar
        from . import tax
        T = TypeVar("T")
        class Item:
            def price(self): ...
            def weigh(self): ...
            def pack(self): ...
            def label(self): ...
            def scan(self): ...
        class Scanned(Protocol):
            def scan(self): ...
        class Gift(Item):
            def wrap(self): ...
            def price(self):
                return super().price()  # -> Item.price
        class Shelf(Generic[T]):
            def take(self) -> T: ...
        class Cart:
            def __init__(self, shelf: "Shelf[Item] | None"):
                self.shelf = shelf
                self.items: dict[str, Item] = {}
            @classmethod
            def empty(cls):
                return cls(None)  # -> Cart.__init__
            @property
            def last(self) -> Item: ...
            async def fetch(self) -> list[Item]: ...
            async def total(self, shadowed, item: Item):
                tax.rate(), shadowed(), json.dumps()  # -> src/shop/tax.py:rate
                self.shelf.take().weigh()  # -> Shelf.take Item.weigh
                [one.pack() for _, one in self.items.items()]  # -> Item.pack
                (await self.fetch())[0].label()  # -> Cart.fetch Item.label
                if isinstance(item, Gift):
                    item.wrap()  # -> Gift.wrap
        @contextmanager
        def opened() -> Iterator[Cart]:
            yield
        == tests/conftest.py
        import pytest
        from shop import Basket
        @pytest.fixture
        def cart():
            yield Basket.empty()  # -> src/shop/cart.py:Cart.empty
        == tests/test_cart.py
        import shop.cart
        def test_total(cart):
            cart.total(), shop.rate()  # -> src/shop/cart.py:Cart.total src/shop/tax.py:rate
            with shop.cart.opened() as other:  # -> src/shop/cart.py:opened
                other.last.scan()  # -> src/shop/cart.py:Item.scan
            cart = open("file")
            cart.fetch()
    """)
    picture = expect_calls(tree)
    assert pairs(picture, "OVERRIDES") == {
        ("src/shop/cart.py:Gift.price", "src/shop/cart.py:Item.price"),
        ("src/shop/cart.py:Item.scan", "src/shop/cart.py:Scanned.scan"),
    }


def test_go(tree):
    tree.add("""
        == go.mod
        module example.com/shop/v2
        == store/store.go
        package store
        type Saver interface { Save() error; Close() }
        type base struct{}
        func (b *base) Close() {}
        type Disk struct { base; Rows map[string]*Row }
        type Half struct{}
        func (Half) Save() error { return nil }
        type Row struct{}
        func Open() (*Disk, error) { prepare(); return nil, nil } // -> store/more.go:prepare
        func First[T any](all []T) T { return all[0] }
        == store/more.go
        package store
        func prepare() {}
        func (d *Disk) Save() error { return nil }
        func (r Row) Print() {}
        func (r Row) Check() {}
        func (r Row) Never() {}
        == main.go
        package main
        import ("example.com/shop/v2/store"; other "example.com/else/store")
        func run(saver store.Saver, rows []store.Row) {
            disk, _ := store.Open() // -> store/store.go:Open
            defer disk.Close() // -> store/store.go:base.Close
            for _, row := range disk.Rows { row.Print() } // -> store/more.go:Row.Print
            store.First(rows).Check() // -> store/store.go:First store/more.go:Row.Check
            saver.Save() // -> store/store.go:Saver.Save
            if disk := other.Open(); disk != nil { disk.Save(); disk.Never() }
        }
    """)
    assert pairs(expect_calls(tree), "OVERRIDES") == {
        ("store/more.go:Disk.Save", "store/store.go:Saver.Save"),
        ("store/store.go:base.Close", "store/store.go:Saver.Close"),
    }


def test_rust(tree):
    tree.add("""
        == Cargo.toml
        [workspace]
        members = ["core", "app"]
        == core/Cargo.toml
        [package]
        name = "shop-core"
        == core/src/lib.rs
        mod parse;
        pub mod cart;
        pub use parse::parse;
        pub trait Priced { fn price(&self) -> u32; fn double(&self) -> u32 { self.price() } } // -> Priced.price
        == core/src/parse.rs
        use crate::cart::Cart;
        pub fn parse() -> Result<Cart, ()> { Ok(Cart::new()) } // -> core/src/cart/mod.rs:Cart.new
        == core/src/cart/mod.rs
        mod item;
        pub use self::item::*;
        pub struct Cart { pub items: Vec<Item>, pub len: Option<Box<Item>> }
        impl Cart { pub fn new() -> Self { todo!() } pub fn len(&self) {} }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn counts(cart: Cart) { assert_eq!(cart.len(), 0); } // -> Cart.len
        }
        fn parse() {}
        mod a { mod b { fn run() { super::super::parse(); } } } // -> parse
        == core/src/cart/item.rs
        pub struct Item;
        pub enum Line { One(Item), Many { each: Item } }
        impl Item { pub fn pack(&self) {} pub fn scan(&self) {} pub fn weigh(&self) {} pub fn never(&self) {} }
        impl super::super::Priced for Item { fn price(&self) -> u32 { 1 } }
        == app/Cargo.toml
        [package]
        name = "app"
        == app/src/main.rs
        use shop_core::{cart::{self, Line}, parse};
        fn run(line: Line, item: cart::Item) -> Result<(), ()> {
            let cart = parse()?; // -> core/src/parse.rs:parse
            cart.items.iter().for_each(|one| one.pack()); // -> core/src/cart/item.rs:Item.pack
            if let Some(last) = &cart.len { last.double(); } // -> core/src/lib.rs:Priced.double
            match line {
                Line::One(one) => one.scan(), // -> core/src/cart/item.rs:Item.scan
                Line::Many { each } => each.weigh(), // -> core/src/cart/item.rs:Item.weigh
            }
            let item = elsewhere::make();
            item.never();
        }
    """)
    overrides = pairs(expect_calls(tree), "OVERRIDES")
    assert overrides == {("core/src/cart/item.rs:Item.price", "core/src/lib.rs:Priced.price")}


def test_java(tree):
    tree.add("""
        == src/main/java/shop/Repo.java
        package shop;
        public interface Repo<T> { java.util.Optional<T> find(int id); }
        == src/main/java/shop/Item.java
        package shop;
        public class Item {
          public Item(int id) {}
          public void pack() {} public void scan() {} public void log(String... all) {} public void never() {}
          public static void check() {}
          public record Line(Item item) {}
        }
        == src/main/java/shop/Items.java
        package shop;
        class Items implements Repo<Item> { public java.util.Optional<Item> find(int id) { return null; } }
        == src/main/java/app/Main.java
        package app;
        import java.util.List;
        import shop.*;
        import shop.Item.Line;
        import static shop.Item.check;
        class Main implements Iterable<Item> {
          private final Repo<Item> repo;
          void help() {}
          void run(List<Line> lines, Other other) {
            repo.find(1).orElseThrow().pack(); // -> src/main/java/shop/Repo.java:Repo.find src/main/java/shop/Item.java:Item.pack
            lines.forEach(line -> line.item().scan()); // -> src/main/java/shop/Item.java:Item.scan
            var made = new Item(1); // -> src/main/java/shop/Item.java:Item.Item
            made.log("a", "b"); check(); // -> src/main/java/shop/Item.java:Item.log src/main/java/shop/Item.java:Item.check
            new Runnable() { public void run() { help(); } }; // -> Main.help
            other.never();
          }
        }
    """)
    overrides = pairs(expect_calls(tree), "OVERRIDES")
    assert overrides == {
        ("src/main/java/shop/Items.java:Items.find", "src/main/java/shop/Repo.java:Repo.find")
    }

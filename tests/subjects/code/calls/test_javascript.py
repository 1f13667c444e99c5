from tests.subjects.code.calls.edges import expect_calls, pairs


def test_es_modules_commonjs_and_scopes(tree):
    tree.add(
        """
        == lib/hash.js
        export function hash() {}
        export const salt = () => {};
        export function late() {}
        export function hidden() {}
        export default function () {}
        == lib/index.js
        export * from './hash.js';
        export { salt as pepper, default as unnamed } from './hash';
        export * as all from './hash.js';
        == lib/old.cjs
        function Queue() {}
        Queue.prototype.push = function () { this.grow(); }; // -> grow
        Queue.prototype.grow = function () {};
        exports.single = function () {};
        module.exports.Queue = Queue;
        == lib/whole.cjs
        function inner() {}
        module.exports = { outer: inner, short() {} };
        == lib/store.js
        export class Base { constructor() {} open() {} static make() { return new Base(); } } // -> Base.constructor
        export class Store extends Base {
          save() { super.open(); return this; } // -> Base.open
          close() {}
          flush() {}
        }
        == app.js
        import { hash, pepper, unnamed, all, hidden } from './lib';
        import { Store } from './lib/store.js';
        import { save } from 'somewhere-else';
        const { outer } = require('./lib/whole.cjs');
        const old = require('./lib/old.cjs');
        class App {
          constructor() { this.store = new Store(); } // -> lib/store.js:Base.constructor
          async run(unknown) {
            hash(); pepper(); unnamed(); // -> lib/hash.js:hash lib/hash.js:salt lib/hash.js:default
            this.store.save().close(); // -> lib/store.js:Store.save lib/store.js:Store.close
            const { late } = await import('./lib/hash.js');
            late(); // -> lib/hash.js:late
            outer(); old.single(); // -> lib/whole.cjs:inner lib/old.cjs:single
            new old.Queue().push(); // -> lib/old.cjs:Queue lib/old.cjs:push
            unknown.flush(); save(); [1].map((hidden) => hidden());
          }
        }
        == chain.js
        import { Store } from './lib/store.js';
        new Store()@CHAIN.flush(); // -> lib/store.js:Base.constructor lib/store.js:Store.save lib/store.js:Store.flush
        == typed.js
        /** @param {import('./lib/store.js').Store} store */
        export function end(store) { store.flush(); } // -> lib/store.js:Store.flush
        == view.jsx
        const Row = () => <tr />;
        const div = () => {};
        export const Table = () => <div><Row /></div>; // -> Row
        == app.test.js
        import { all } from './lib/index.js';
        describe('hashing', () => { it('works', () => { all.hash(); }); }); // -> lib/hash.js:hash
    """.replace("@CHAIN", ".save()" * 200)
    )
    calls = pairs(expect_calls(tree), "CALLS")
    assert {("app.test.js", "lib/hash.js:hash"), ("app.js:App.run", "lib/hash.js:late")} <= calls


def test_declared_types_and_injected_interfaces(tree):
    tree.add("""
        == types.ts
        export interface Closer { close(): void }
        export interface Repo<T> extends Closer { find(id: string): Promise<T | undefined>; all(): T[] }
        export interface Token<T> { kind?: T }
        export interface Log { write(): void; rotate: () => void }
        export const Log: Token<Log> = {};
        export interface Container { get<T>(token: Token<T>): T; make<T>(): Promise<T> }
        export type Users = Readonly<Repo<User>>;
        export class User { greet() {} ban() {} mail() {} name() {} pay() {} }
        export class Admin extends User { grant() {} revoke() {} }
        export function isAdmin(user: User): user is Admin { return true; }
        == sql.ts
        import type { Repo, Log } from './types.js';
        export class Sql<T> implements Repo<T> { async find() { return undefined; } all() { return []; } close() {} }
        export const quiet: Log = { rotate: () => {} };
        export function loud(): Log { function write() {} return { write }; }
        == page.ts
        import { inject } from '@angular/core';
        import { User, Log } from './types';
        class Page { user = inject(User); pay(log: Log) { this.user.pay(); log.rotate(); } } // -> types.ts:User.pay types.ts:Log.rotate
        == service.ts
        import { Admin, Container, Log, User, Users, isAdmin } from './types';
        export class Service {
          private byName = new Map<string, User>();
          constructor(@Inject(Log) private readonly users: Users, private container?: Container) {}
          async run(one: User, anything: any) {
            (await this.users.find('a'))?.greet(); // -> types.ts:Repo.find types.ts:User.greet
            this.users.all().filter(Boolean).forEach((user) => user.ban()); // -> types.ts:Repo.all types.ts:User.ban
            for (const [, user] of this.byName) user.mail(); // -> types.ts:User.mail
            if (!this.container!.get(Log).write()) {} // -> types.ts:Container.get types.ts:Log.write
            const made = await this.container.make<User>(); // -> types.ts:Container.make
            made.name(); this.users.close(); // -> types.ts:User.name types.ts:Closer.close
            if (one instanceof Admin) one.grant(); // -> types.ts:Admin.grant
            if (isAdmin(one)) one.revoke(); // -> types.ts:isAdmin types.ts:Admin.revoke
            anything.pay();
          }
        }
    """)
    picture = expect_calls(tree)
    assert ("service.ts:Service.run", "types.ts:Repo.find") in pairs(picture, "CALLS_INTERFACE")
    assert ("service.ts:Service.run", "types.ts:User.greet") in pairs(picture, "CALLS")
    assert pairs(picture, "OVERRIDES") == {
        ("sql.ts:Sql.find", "types.ts:Repo.find"),
        ("sql.ts:Sql.all", "types.ts:Repo.all"),
        ("sql.ts:Sql.close", "types.ts:Closer.close"),
        ("sql.ts:loud.write", "types.ts:Log.write"),
        ("sql.ts:rotate", "types.ts:Log.rotate"),
    }


def test_path_aliases_and_workspace_packages(tree):
    tree.add("""
        == tsconfig.base.json
        \ufeff{ // Comments and trailing commas are allowed here.
          "compilerOptions": { "paths": { "@shared/*": ["./missing/*", "./shared/*"], "one": ["./shared/one.ts"], }, },
        }
        == shared/one.ts
        export function one() {}
        == shared/deep/index.ts
        export function deep() {}
        == packages/core/package.json
        {"name": "@acme/core", "exports": {".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"}, "./x/*": "./src/extra/*.ts"}}
        == packages/core/src/index.ts
        export function core() {}
        == packages/core/src/extra/more.ts
        export function more() {}
        == packages/broken/package.json
        {"name":
        == packages/broken/tsconfig.json
        {"extends": "./tsconfig.json", "compilerOptions": {"paths": 3, "baseUrl": "src"}}
        == packages/broken/src/a.ts
        import { b } from 'b'; b(); // -> packages/broken/src/b.ts:b
        == packages/broken/src/b.ts
        export function b() {}
        == packages/app/package.json
        {"name": "app", "imports": {"#own": "./own.js"}}
        == packages/app/tsconfig.json
        {"extends": ["../../tsconfig.base"]}
        == packages/app/own.ts
        export function own() {}
        == packages/app/main.ts
        import { one } from 'one'; one(); // -> shared/one.ts:one
        import { deep } from '@shared/deep'; deep(); // -> shared/deep/index.ts:deep
        import { core } from '@acme/core'; core(); // -> packages/core/src/index.ts:core
        import { more } from '@acme/core/x/more'; more(); // -> packages/core/src/extra/more.ts:more
        import { own } from '#own'; own(); // -> packages/app/own.ts:own
        import { b } from 'b'; b();
    """)
    expect_calls(tree)

import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { hasTest, isTestPath } from "./file_kinds.ts";

const TESTS = {
  "polls/tests.py": "def test_vote(self):",
  "src/parser/tests.rs": "#[test]",
  "e2e/login.ts": "test('logs in', run)",
  "web/login.cy.ts": "it('logs in', run)",
  "Shop.Tests/Cart.cs": "[TestMethod]",
  "Shop.UnitTests/Sum.cs": "[Theory]",
  "ShopTests/Cart.swift": "func testTotal() {",
  "app/src/androidTest/Cart.kt": "@ParameterizedTest",
  "test/cart.cpp": 'TEST_CASE("total")',
  "test/cart_test.dart": "testWidgets('total', run)",
  "test/cart_test.clj": "(deftest total",
};

describe("a test file", () => {
  it("is known by each ecosystem's path and signature", () => {
    assertEquals(Object.entries(TESTS).filter(([path, text]) => !isTestPath(path) || !hasTest(text)), []);
  });

  it("is not source that only sounds like one", () => {
    assertEquals(["src/contests/a.py", "src/latest.ts", "src/Contests/A.cs", "src/policy.ts"].filter(isTestPath), []);
    assertEquals(["pattern.test(text)", "func latest() {", "[Testimony]"].filter(hasTest), []);
  });
});

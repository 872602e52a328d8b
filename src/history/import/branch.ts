/** The branch that was last shown, in a chat whose edits made a tree. */

/** From `leaf` back to the root. A damaged tree ends where it would run in a circle. */
export function branchTo<Node>(
  leaf: Node | undefined,
  parentOf: (node: Node) => Node | undefined,
): Set<Node> {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) {
    branch.add(node);
  }
  return branch;
}

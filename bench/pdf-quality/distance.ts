export interface Tree {
  kind: string;
  text: string;
  children: Tree[];
}

/** The cost of the cheapest edit of one string into another. With `swap` at 2, only insertions and deletions are of use. */
export function editDistance(one: string, other: string, swap: number): number {
  if (one === other) return 0;
  const codePoints = (text: string): Int32Array => Int32Array.from(text, (letter) => letter.codePointAt(0) ?? 0);
  const [a, b] = [codePoints(one), codePoints(other)];
  const costs = Int32Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    let diagonal = i;
    costs[0] = i + 1;
    for (let j = 0; j < b.length; j++) {
      const above = costs[j + 1] as number;
      costs[j + 1] = Math.min(diagonal + (a[i] === b[j] ? 0 : swap), (costs[j] as number) + 1, above + 1);
      diagonal = above;
    }
  }
  return costs[b.length] as number;
}

function unlikeness(a: string, b: string): number {
  return a === b ? 0 : editDistance(a, b, 1) / Math.max([...a].length, [...b].length);
}

type PostorderNode = Tree & { leftmost: number };

/** The nodes in postorder, and the key roots: the highest node over each leftmost leaf. */
function flatten(root: Tree): { nodes: PostorderNode[]; keyRoots: number[] } {
  const nodes: PostorderNode[] = [];
  const visit = (node: Tree): void => {
    const leftmost = nodes.length;
    node.children.forEach(visit);
    nodes.push({ ...node, leftmost });
  };
  visit(root);
  const highest = new Map(nodes.map((node, index) => [node.leftmost, index]));
  return { nodes, keyRoots: [...highest.values()].sort((x, y) => x - y) };
}

/** Zhang and Shasha's edit distance between trees. Another kind costs 1, and another text its unlikeness. */
export function treeDistance(one: Tree, other: Tree): number {
  const [a, b] = [flatten(one), flatten(other)];
  const width = b.nodes.length + 1;
  const trees = new Float64Array((a.nodes.length + 1) * width);
  const forests = new Float64Array(trees.length);
  const at = (grid: Float64Array, i: number, j: number): number => grid[i * width + j] as number;
  for (const keyA of a.keyRoots) {
    for (const keyB of b.keyRoots) {
      const [fromA, fromB] = [a.nodes[keyA]?.leftmost ?? 0, b.nodes[keyB]?.leftmost ?? 0];
      for (let i = fromA; i <= keyA + 1; i++) forests[i * width + fromB] = i - fromA;
      for (let j = fromB; j <= keyB + 1; j++) forests[fromA * width + j] = j - fromB;
      for (let i = fromA; i <= keyA; i++) {
        for (let j = fromB; j <= keyB; j++) {
          const [x, y] = [a.nodes[i] as PostorderNode, b.nodes[j] as PostorderNode];
          const areTrees = x.leftmost === fromA && y.leftmost === fromB;
          const paired = areTrees
            ? at(forests, i, j) + (x.kind === y.kind ? unlikeness(x.text, y.text) : 1)
            : at(forests, x.leftmost, y.leftmost) + at(trees, i, j);
          const cost = Math.min(paired, at(forests, i, j + 1) + 1, at(forests, i + 1, j) + 1);
          forests[(i + 1) * width + j + 1] = cost;
          if (areTrees) trees[i * width + j] = cost;
        }
      }
    }
  }
  return at(trees, a.nodes.length - 1, b.nodes.length - 1);
}

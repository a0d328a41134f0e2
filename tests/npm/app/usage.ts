import { type Evaluator, MatgraphError, load } from "matgraph";
import * as THREE from "three";
import { createMaterial, source } from "./materials/ground.yaml";

const mesh = new THREE.Mesh(undefined, createMaterial({ scale: 2 }, { clearcoat: 1 }));
mesh.material.params.level = 0.5;
// @ts-expect-error
mesh.material.time = "noon";

const material = await load(source);
material.params = mesh.material.params;
const ground: Evaluator = material.evaluator("height", { gradient: true });
export const height: number = ground.at(1, 2);
export const heights: Float32Array = ground.grid({ width: 65, vertices: true });
export const line: number = new MatgraphError("").diagnostics[0].line;
mesh.material = material.three(THREE).createMaterial();
// @ts-expect-error
material.compile("hlsl");
// @ts-expect-error
ground.points([1, 2, 3, 4], 4);

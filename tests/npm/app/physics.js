import { load, parse } from "matgraph";
import * as THREE from "three";
import { source } from "./materials/ground.yaml";
import { stage } from "./stage.js";

window.app = {
  THREE,
  load,
  parse,
  ground: await load(source),
  draw: stage(THREE, new THREE.WebGLRenderer()),
};

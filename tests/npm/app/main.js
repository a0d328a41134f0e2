import * as THREE from "three";
import { createMaterial, createUnlitMaterial } from "./materials/ground.yaml";
import settings from "./settings.yaml";
import { stage } from "./stage.js";

const [lit, unlit] = [createMaterial({ scale: 0 }), createUnlitMaterial()];
const stock = new THREE.MeshPhysicalMaterial({ color: "#ff0000" });
window.app = {
  stock,
  settings,
  lit,
  unlit,
  copy: unlit.clone(),
  draw: stage(THREE, new THREE.WebGLRenderer()),
};

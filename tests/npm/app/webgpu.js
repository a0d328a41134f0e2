import * as THREE from "three/webgpu";
import { createUnlitMaterial } from "./materials/ground.yaml";
import { stage } from "./stage.js";

const renderer = await new THREE.WebGPURenderer().init();
window.app = { THREE, unlit: createUnlitMaterial(), draw: stage(THREE, renderer) };

// Objects carved from solid wood and marble, under moving clouds.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { addControls } from "./controls.js";
import * as clouds from "./generated/clouds.js";
import * as stone from "./generated/stone.js";
import * as wood from "./generated/wood.js";

const oak = wood.createMaterial({}, { clearcoat: 0.3, clearcoatRoughness: 0.3 });
const marble = stone.createMaterial();
const sky = clouds.createUnlitMaterial({ coverage: 0.45 }, { side: THREE.BackSide });

const scene = new THREE.Scene();

/**
 * Solid materials read `position`, so these shapes need no uv and show no seams.
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material
 * @param {[number, number, number]} position
 */
function carve(geometry, material, position) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

const knot = carve(new THREE.TorusKnotGeometry(0.45, 0.18, 200, 32), marble, [0.5, 0.9, 0]);
carve(new RoundedBoxGeometry(1, 1, 1, 4, 0.08), oak, [-1.2, 0.5, 0.1]).rotateY(0.5);
carve(new THREE.SphereGeometry(0.32, 64, 32), oak, [-0.2, 0.32, 1.2]);
carve(new THREE.CylinderGeometry(2.4, 2.4, 0.2, 96), marble, [0, -0.1, 0]);

// The seam of the sphere's uv is behind the camera, which cannot turn far enough to see it.
const dome = new THREE.SphereGeometry(50, 64, 32, Math.PI / 2);
const uv = dome.getAttribute("uv");
for (let index = 0; index < uv.count; index++) uv.setXY(index, 9 * uv.getX(index), 5 * uv.getY(index));
scene.add(new THREE.Mesh(dome, sky));

const sun = new THREE.DirectionalLight(0xfff4e0, 2.2);
sun.position.set(-3, 5, 4);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.02;
scene.add(sun, new THREE.HemisphereLight(0xcfe0ff, 0x807060, 1.3));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const camera = new THREE.PerspectiveCamera(40);
camera.position.set(0.3, 1.5, 4.6);
const orbit = new OrbitControls(camera, renderer.domElement);
orbit.target.set(0.2, 0.65, 0);
Object.assign(orbit, {
  maxDistance: 20,
  minAzimuthAngle: -1.5,
  maxAzimuthAngle: 1.5,
  minPolarAngle: 0.7,
  maxPolarAngle: 1.7,
});
orbit.update();

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

addControls(wood.manifest, oak);
addControls(stone.manifest, marble);
addControls(clouds.manifest, sky);

renderer.setAnimationLoop((milliseconds) => {
  sky.time = milliseconds / 1000;
  knot.rotation.y = milliseconds / 4000;
  renderer.render(scene, camera);
});

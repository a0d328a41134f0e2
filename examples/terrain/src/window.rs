//! Shows the scene in a window. Any key drops the ball again.

use anyhow::{Context, Result};
use matgraph::Material;
use std::{sync::Arc, time::Instant};
use terrain::{ball::Ball, scene::Scene};
use wgpu::CurrentSurfaceTexture::{Occluded, Outdated, Suboptimal, Success, Timeout};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// Runs until the window is closed.
pub fn show(terrain: Material) -> Result<()> {
    let events =
        EventLoop::new().context("cannot open a window; name a .png file to draw without one")?;
    let mut app = App { terrain, open: None, result: Ok(()) };
    events.run_app(&mut app)?;
    app.result
}

struct App {
    terrain: Material,
    open: Option<Open>,
    result: Result<()>,
}

struct Open {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    scene: Scene,
    ball: Ball,
    angle: f32,
    last_frame: Instant,
}

impl App {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let result = Open::new(events, &self.terrain).map(|open| self.open = Some(open));
        self.stop_on_error(events, result);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let result = match event {
            WindowEvent::CloseRequested => return events.exit(),
            WindowEvent::Resized(_) => return open.fit(),
            WindowEvent::RedrawRequested => open.draw(),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                Ball::dropped_on(&self.terrain).map(|ball| open.ball = ball).map_err(Into::into)
            }
            _ => return,
        };
        self.stop_on_error(events, result);
    }
}

impl Open {
    fn new(events: &ActiveEventLoop, terrain: &Material) -> Result<Self> {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("terrain"))?);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .context("the GPU cannot draw to this window")?;
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats
            .into_iter()
            .find(|format| format.has_srgb_suffix())
            .context("the window has no sRGB format")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let (scene, ball) =
            (Scene::new(&device, &queue, config.format), Ball::dropped_on(terrain)?);
        let mut open = Self {
            window,
            surface,
            config,
            device,
            queue,
            scene,
            ball,
            angle: 0.0,
            last_frame: Instant::now(),
        };
        open.fit();
        Ok(open)
    }

    fn fit(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
        self.window.request_redraw();
    }

    fn draw(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .as_secs_f32()
            .min(0.25);
        self.ball.advance(seconds);
        self.angle += 0.1 * seconds;
        match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => {
                self.scene.draw(&frame.texture, self.ball.center, self.angle);
                self.queue.present(frame);
            }
            Outdated => self.fit(),
            Timeout | Occluded => {}
            _ => anyhow::bail!("the window's surface was lost"),
        }
        self.window.request_redraw();
        Ok(())
    }
}
